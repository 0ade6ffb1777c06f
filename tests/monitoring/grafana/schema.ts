// The dashboard's type, put together from Grafana's own. test_dashboard.py appends the JSON.
import type * as grafana from "@grafana/schema";
import type * as stat from "@grafana/schema/dist/esm/raw/composable/stat/panelcfg/x/StatPanelCfg_types.gen";
import type * as series from "@grafana/schema/dist/esm/raw/composable/timeseries/panelcfg/x/TimeSeriesPanelCfg_types.gen";

// As it is written in JSON, where an enum's member is its string.
type Json<T> = T extends string ? `${T}` : T extends object ? { [K in keyof T]: Json<T[K]> } : T;

// Grafana fills in the options that a panel leaves out.
type Panel<Kind, Options, Custom> = Omit<grafana.Panel, "options" | "fieldConfig" | "targets"> & {
  type: Kind;
  options: Partial<Options>;
  targets: { refId: string; expr: string; legendFormat: string }[];
  fieldConfig: {
    defaults: Omit<grafana.FieldConfig, "custom"> & { custom?: Custom };
    overrides: [];
  };
};

type Dashboard = Json<
  Omit<grafana.Dashboard, "panels"> & {
    panels: (
      | grafana.RowPanel
      | Panel<"stat", stat.Options, never>
      | Panel<"timeseries", series.Options, series.FieldConfig>
    )[];
  }
>;
