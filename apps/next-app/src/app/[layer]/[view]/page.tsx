import { LayerView } from "../../../LayerView";

export default async function ViewPage({ params }: { params: Promise<{ layer: string; view: string }> }) {
  const { layer, view } = await params;
  return <LayerView layerName={layer} viewName={view} />;
}
