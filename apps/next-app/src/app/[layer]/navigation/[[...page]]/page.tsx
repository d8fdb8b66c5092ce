export default async function NavigationPage({ params }: { params: Promise<{ page?: string[] }> }) {
  const { page } = await params;
  return <p data-testid="page">{page?.[0] ?? "start"}</p>;
}
