import { pageProject } from "@/api/call";
import { ErrorNote } from "@/components/Callout";
import { Connection } from "@/features/phone/Connection";
import { ProjectPage, preloadProject } from "@/features/project/ProjectPage";
import { useAppInfo } from "@/features/settings/useAppInfo";
import { lazyNamed } from "@/lib/lazy";

const HomePage = lazyNamed("HomePage", () => import("@/features/home/HomePage"));

const LONGEST_PRELOAD_MS = 300;

/** Without its font, the page would first be laid out in one that the system has to search for. */
export function preloadPage(): Promise<unknown> {
  const font = document.fonts.load('1em "Inter Variable"');
  const all = Promise.allSettled([font, pageProject ? preloadProject() : HomePage.preload?.()]);
  return Promise.race([all, new Promise((resolve) => setTimeout(resolve, LONGEST_PRELOAD_MS))]);
}

export function App() {
  const problem = useAppInfo().data?.problem;
  return (
    <Connection>
      {problem && (
        <div className="px-2 pt-2">
          <ErrorNote error={problem} />
        </div>
      )}
      {pageProject ? <ProjectPage /> : <HomePage />}
    </Connection>
  );
}
