import { pageProject } from "@/api/call";
import { Segments } from "@/components/Segments";
import { PairingPane } from "@/features/phone/PairingPane";
import { TrustedFolders } from "@/features/trust/TrustedFolders";
import { AppPane } from "./AppPane";
import { DoctorPane } from "./DoctorPane";
import { NotificationsPane } from "./NotificationsPane";
import { ProjectPane } from "./ProjectPane";

/** The home window has the machine's settings; a project's window has its own as well. */
export function SettingsTab() {
  return (
    <Segments
      label="Settings"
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
