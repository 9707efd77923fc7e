// Saved results, as `-o NAME.json` writes them and `analyze` reads them back.

export type Row = Record<string, string | number | null>;
export type ViewSpec = { name: string; kind: string; table: string; title: string } & Record<string, unknown>;

export class Results {
    readonly schema = 1;
    readonly tables: Record<string, Row[]> = {};
    readonly columns: Record<string, { name: string; type: string; unit?: string; basis?: string }[]> = {};
    readonly views: ViewSpec[] = [];

    /** A column is declared as "name type unit basis"; the last two may be left out, and "-" is no unit. */
    table(name: string, declarations: string[], rows: Row[string][][]): this {
        const columns = declarations.map((declaration) => {
            const [column = "", type = "text", unit = "", basis = ""] = declaration.split(" ");
            return { name: column, type, unit: unit === "-" ? "" : unit, basis };
        });
        this.columns[name] = columns;
        this.tables[name] = rows.map((cells) =>
            Object.fromEntries(columns.map((at, i) => [at.name, cells[i] ?? null])),
        );
        return this;
    }

    view(kind: string, table: string, title: string, keys: Record<string, unknown> = {}): this {
        this.views.push({ name: table, kind, table, title, ...keys });
        return this;
    }
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: count }, (_, index) => make(index));
}
