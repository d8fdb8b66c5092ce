import { openGate } from "../gate";

export function POST() {
  openGate();
  return new Response(null, { status: 204 });
}
