package basalt.server.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Nonce;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.access.Action;
import basalt.api.access.Grant;
import basalt.api.access.PolicyChange;
import basalt.api.access.Scope;
import basalt.api.admin.Namespace;
import basalt.api.admin.ServerName;
import basalt.api.admin.Snapshot;
import basalt.api.admin.Switch;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.master.AccessChanges;
import basalt.master.Catalog;
import basalt.master.CatalogChange;
import basalt.master.NamespaceChanges;
import basalt.master.RegionChanges;
import basalt.master.SnapshotChanges;
import basalt.master.SnapshotEntry;
import basalt.master.TableChanges;
import basalt.master.placement.ClusterState;
import basalt.master.placement.Placement;
import basalt.storage.io.Decoder;
import basalt.storage.io.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StateCodecTest {
  private static final int VERSION = CatalogName.FILE.format().version();

  @Test
  void everyStateOfARandomHistoryIsReadBackWholeAndAsAChange() {
    for (int seed = 0; seed < 30; seed++) {
      ClusterState earlier = StateCodec.NOTHING;
      for (ClusterState state : history(seed)) {
        for (ClusterState base : List.of(StateCodec.NOTHING, earlier)) {
          assertThat(decode(StateCodec.encode(base, state), VERSION, base))
              .as("seed %d", seed)
              .isEqualTo(state);
        }
        for (SnapshotEntry entry : state.catalog().snapshots().values()) {
          assertThat(BackupEntry.decode(BackupEntry.encode(entry)))
              .as("seed %d", seed)
              .isEqualTo(entry);
        }
        earlier = state;
      }
    }
  }

  @Test
  void aBodyThatMakesNoSenseIsReportedAsDamage() {
    List<ClusterState> states = history(1);
    assertDamageIsReported(
        StateCodec.encode(StateCodec.NOTHING, states.get(states.size() - 1)), VERSION);
  }

  @Test
  void soIsOneOfTheReleasedFormat() throws IOException {
    byte[] file =
        Files.readAllBytes(
            Path.of("../cli/src/test/resources/releases/5aa46bf/data/catalog/1-34.catalog"));
    byte[] body = Arrays.copyOfRange(file, Format.HEADER_BYTES, file.length - Integer.BYTES);

    assertThat(decode(body, CatalogFormat2.VERSION, StateCodec.NOTHING).catalog().tables())
        .isNotEmpty();
    assertDamageIsReported(body, CatalogFormat2.VERSION);
  }

  private static void assertDamageIsReported(byte[] sound, int version) {
    int reported = 0;
    for (int seed = 0; seed < 3000; seed++) {
      Random random = new Random(seed);
      byte[] body =
          Arrays.copyOf(sound, seed % 4 == 0 ? 1 + random.nextInt(sound.length) : sound.length);
      for (int left = random.nextInt(4); left > 0; left--) {
        body[random.nextInt(body.length)] = (byte) random.nextInt();
      }
      Throwable failure = catchThrowable(() -> decode(body, version, StateCodec.NOTHING));
      if (failure != null) {
        reported++;
        assertThat(failure).as("seed %d", seed).hasMessageContaining("Catalog f is damaged");
      }
    }
    assertThat(reported).isGreaterThan(1000);
  }

  private static ClusterState decode(byte[] body, int version, ClusterState earlier) {
    return StateCodec.decode(new Decoder(body), version, earlier, "f");
  }

  private static List<ClusterState> history(int seed) {
    Random random = new Random(seed);
    ClusterState state = ClusterState.empty("cluster-é");
    List<ClusterState> states = new ArrayList<>();
    while (states.size() < 60) {
      try {
        state = placed(random, state, change(random, state.catalog()));
        states.add(state);
      } catch (BasaltException refusal) {
        // The rules of the catalog do not allow that change now, so try another.
      }
    }
    return states;
  }

  private static Catalog change(Random random, Catalog catalog) {
    TableName table = TableName.of("t" + random.nextInt(3));
    String name = "s" + random.nextInt(3);
    Bytes key = Bytes.of(random.nextLong());
    SortedMap<String, String> configuration = new TreeMap<>(Map.of("clé", name, "empty", ""));
    Options options = new Options(new TreeMap<>(Map.of(key, key)), configuration);
    List<FamilySchema> families =
        List.of(new FamilySchema(Bytes.of("a"), options), FamilySchema.of("b"));
    TableSchema schema =
        new TableSchema(
            table, families, random.nextBoolean() ? options : options.with("SALT_BUCKETS", "3"));
    Snapshot snapshot =
        new Snapshot(name, table, Snapshot.Kind.SKIPFLUSH, 0, random.nextInt(99), "ada");
    Grant grant = new Grant(name, Scope.of(table), Set.of(Action.READ));
    CatalogChange change =
        switch (random.nextInt(12)) {
          case 0, 1 -> TableChanges.create(catalog, schema, List.of());
          case 2 -> TableChanges.disable(catalog, table);
          case 3 -> TableChanges.delete(catalog, table);
          case 4 -> SnapshotChanges.take(catalog, snapshot, random.nextInt(1 << 30));
          case 5 -> SnapshotChanges.delete(catalog, name);
          case 6 -> NamespaceChanges.create(catalog, new Namespace(name, configuration));
          case 7 -> AccessChanges.apply(catalog, new PolicyChange.Give(grant, true));
          case 8 -> catalog.nextEpoch().setSwitch(Switch.MERGE, random.nextBoolean());
          case 9 ->
              RegionChanges.setAssigned(catalog, catalog.table(table).regions().get(0), false);
          default -> RegionChanges.splitByLoad(catalog, catalog.table(table).regions().get(0), key);
        };
    return change.catalog();
  }

  /** Places the new regions, moves some others, and forgets those that are gone. */
  private static ClusterState placed(Random random, ClusterState state, Catalog catalog) {
    List<RegionInfo> live =
        catalog.tables().values().stream().flatMap(table -> table.regions().stream()).toList();
    List<Placement> changed =
        live.stream()
            .filter(
                region -> state.placements().find(region.id()) == null || random.nextInt(4) == 0)
            .map(
                region ->
                    new Placement(
                        region,
                        node(random),
                        random.nextLong(),
                        Stream.generate(() -> node(random)).limit(random.nextInt(3)).toList()))
            .toList();
    List<Long> gone =
        state
            .placements()
            .all()
            .map(Placement::region)
            .filter(region -> !live.contains(region))
            .map(RegionInfo::id)
            .toList();
    return new ClusterState(
        catalog,
        state.placements().with(changed, gone),
        Set.of(node(random)),
        List.of(new Nonce(random.nextLong(), random.nextLong())));
  }

  private static ServerName node(Random random) {
    return new ServerName("n" + random.nextInt(3), 16020, random.nextInt(2));
  }
}
