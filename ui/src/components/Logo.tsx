export function Logo({ className }: { className: string }) {
  return <img src="/icon-192.png" alt="" className={`shrink-0 rounded-[24%] ${className}`} />;
}
