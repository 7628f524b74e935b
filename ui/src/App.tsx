import { Suspense } from "react";
import { pageProject } from "@/api/call";
import { ErrorNote } from "@/components/Callout";
import { Connection } from "@/features/phone/Connection";
import { ProjectPage } from "@/features/project/ProjectPage";
import { useAppInfo } from "@/features/settings/useAppInfo";
import { lazyNamed } from "@/lib/lazy";

const HomePage = lazyNamed("HomePage", () => import("@/features/home/HomePage"));

export function App() {
  const problem = useAppInfo().data?.problem;
  return (
    <Connection>
      {problem && (
        <div className="px-2 pt-2">
          <ErrorNote error={problem} />
        </div>
      )}
      <Suspense>{pageProject ? <ProjectPage /> : <HomePage />}</Suspense>
    </Connection>
  );
}
