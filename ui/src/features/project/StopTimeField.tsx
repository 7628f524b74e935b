import { FieldRow, Select } from "@/components/Fields";
import { timeOfDayLabel } from "@/lib/format";

const halfHours = Array.from({ length: 48 }, (_, half) =>
  new Date(2000, 0, 1, 0, half * 30).toTimeString().slice(0, 5),
);

interface Props {
  /** `HH:MM`. */
  value: string | null;
  onChange(value: string | null): void;
}

/** `none` is what no time is called. */
export function TimeSelect({ id, none, value, onChange }: Props & { id: string; none: string }) {
  const times = [...new Set([...halfHours, ...(value ? [value] : [])])].sort();
  return (
    <Select
      id={id}
      className="w-32 shrink-0"
      options={[["", none], ...times.map((time) => [time, timeOfDayLabel(time)] as const)]}
      value={value ?? ""}
      onChange={(time) => onChange(time || null)}
    />
  );
}

export function StopTimeField(props: Props) {
  return (
    <FieldRow
      label="Stop time"
      hint="Until then you count as away: the team leaves questions as notices and goes on."
    >
      {(id) => <TimeSelect id={id} none="None" {...props} />}
    </FieldRow>
  );
}
