import { useQuery } from "@tanstack/react-query";
import { onDesktop, shell } from "@/api/desktop";

export function useAppInfo() {
  return useQuery({ queryKey: ["appInfo"], queryFn: shell.appInfo, enabled: onDesktop });
}
