package basalt.storage.bulk;

import basalt.api.TableName;
import basalt.api.access.Policy;
import basalt.api.access.PolicyCodec;
import basalt.api.admin.Namespace;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * What the catalog says of a database at one instant, as far as a backup needs it. The master
 * serves it as a step of {@link SnapshotImage#SERVICE}.
 *
 * @param tables in order of name, without those of indexes
 * @param policy the grants, the quotas, and the accounts' groups. It has no secret.
 */
public record Definitions(List<Namespace> namespaces, List<Entry> tables, Policy policy) {
  /** Takes nothing. Returns the cluster's id, the master's time, and the definitions. */
  public static final String READ = "Definitions";

  /** Takes a table and seconds. Gives the table a change stream, unless it has one. */
  public static final String KEEP_CHANGES = "KeepChanges";

  /**
   * One table.
   *
   * @param schema shows every index as ready
   * @param familyIds they tell a family from an earlier one of its name
   * @param pause 0 if the table is enabled. Otherwise the number changes whenever the table may
   *     have been enabled in between.
   */
  public record Entry(TableSchema schema, Set<Long> familyIds, long pause) {
    public TableName name() {
      return schema.name();
    }

    public boolean isEnabled() {
      return pause == 0;
    }
  }

  public Optional<Entry> find(TableName table) {
    return tables.stream().filter(entry -> entry.name().equals(table)).findFirst();
  }

  public void write(Encoder out) {
    out.putList(
        namespaces,
        namespace -> {
          out.putText(namespace.name());
          write(out, namespace.configuration(), out::putText);
        });
    out.putList(
        tables,
        table -> {
          out.putText(table.name().toString());
          write(out, table.schema.options());
          out.putList(
              table.schema.families(),
              family -> {
                out.putBytes(family.name());
                write(out, family.options());
              });
          out.putList(table.familyIds, out::putVarint);
          out.putVarint(table.pause);
        });
    out.putBytes(PolicyCodec.encode(policy));
  }

  /** Writes options as every file of a backup has them. */
  public static void write(Encoder out, Options options) {
    write(out, options.attributes(), out::putBytes);
    write(out, options.configuration(), out::putText);
  }

  private static <T> void write(Encoder out, Map<T, T> map, Consumer<T> write) {
    out.putVarint(map.size());
    map.forEach((key, value) -> List.of(key, value).forEach(write));
  }

  public static Definitions read(Decoder in) {
    return new Definitions(
        in.getList(() -> new Namespace(in.getText(), readMap(in, in::getText))),
        in.getList(
            () -> new Entry(readSchema(in), Set.copyOf(in.getList(in::getVarint)), in.getVarint())),
        PolicyCodec.decodePolicy(in.getBytes()));
  }

  private static TableSchema readSchema(Decoder in) {
    TableName name = TableName.of(in.getText());
    Options options = readOptions(in);
    return new TableSchema(
        name, in.getList(() -> new FamilySchema(in.getBytes(), readOptions(in))), options);
  }

  private static Options readOptions(Decoder in) {
    return new Options(readMap(in, in::getBytes), readMap(in, in::getText));
  }

  private static <T extends Comparable<T>> SortedMap<T, T> readMap(Decoder in, Supplier<T> read) {
    SortedMap<T, T> map = new TreeMap<>();
    for (int left = in.getSize(); left > 0; left--) {
      map.put(read.get(), read.get());
    }
    return map;
  }
}
