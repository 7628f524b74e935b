import { pageProject } from "@/api/call";
import { Segments } from "@/components/Segments";
import { PairingPane } from "@/features/phone/PairingPane";
import { view } from "@/features/project/view";
import { TrustedFolders } from "@/features/trust/TrustedFolders";
import { useStore } from "@/lib/store";
import { AppPane } from "./AppPane";
import { DoctorPane } from "./DoctorPane";
import { NotificationsPane } from "./NotificationsPane";
import { ProjectPane } from "./ProjectPane";

/** The home window has the machine's settings; a project's window has its own as well. */
export function SettingsTab() {
  const { pane } = useStore(view);
  return (
    <Segments
      key={pane}
      label="Settings"
      initial={pane}
      panes={{
        ...(pageProject && { Project: <ProjectPane /> }),
        Notifications: <NotificationsPane />,
        Phone: <PairingPane />,
        "Trusted folders": <TrustedFolders />,
        ...(pageProject && { Health: <DoctorPane /> }),
        App: <AppPane />,
      }}
    />
  );
}
