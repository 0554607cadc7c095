package basalt.server.control;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.Snapshot;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Draws random steps that are legal in a model's state. */
record Moves(Random random) {
  /** One step: what it does to a database, and what it should do to the model. */
  record Move(String name, Consumer<TestNode> run, Consumer<Model> expect) {}

  Move next(Model model) {
    String name = "t" + random.nextInt(2);
    String snapshot = "s" + random.nextInt(2);
    Model.Table table = model.tables().get(name);
    List<Move> moves = new ArrayList<>();
    if (table == null) {
      addMovesOnMissingTable(moves, model, name, snapshot);
    } else {
      addSchemaMoves(moves, table);
      addSnapshotMoves(moves, model, table, snapshot);
      if (table.enabled()) {
        addRegionMoves(moves, table);
        moves.addAll(Collections.nCopies(moves.size(), put(table)));
      } else {
        addMovesOnDisabledTable(moves, name);
      }
    }
    return moves.get(random.nextInt(moves.size()));
  }

  private Move put(Model.Table table) {
    String row = row();
    String family = List.copyOf(table.families()).get(random.nextInt(table.families().size()));
    String value = Long.toString(random.nextLong());
    return new Move(
        "put " + table.name() + " " + row + "/" + family,
        node -> node.put(TableName.of(table.name()), row, family, value),
        model -> model.tables().get(table.name()).cells().put(row + "/" + family, value));
  }

  private void addMovesOnMissingTable(List<Move> moves, Model state, String name, String snapshot) {
    String split = row();
    moves.add(
        new Move(
            "create " + name,
            node ->
                node.admin.createTable(
                    TableSchema.of(name, FamilySchema.of("a"), FamilySchema.of("b")),
                    List.of(Bytes.of(split))),
            model ->
                model
                    .tables()
                    .put(
                        name,
                        new Model.Table(
                            name,
                            true,
                            new TreeSet<>(Set.of("a", "b")),
                            new TreeSet<>(Set.of(split)),
                            new TreeMap<>()))));
    if (state.snapshots().containsKey(snapshot)) {
      moves.add(
          new Move(
              "clone " + snapshot + " " + name,
              node -> node.admin.cloneSnapshot(snapshot, TableName.of(name)),
              model -> model.tables().put(name, model.snapshots().get(snapshot).copy(name, true))));
    }
  }

  private void addSchemaMoves(List<Move> moves, Model.Table table) {
    String name = table.name();
    String family = random.nextBoolean() ? "a" : "b";
    if (!table.families().contains(family)) {
      moves.add(
          new Move(
              "add " + name + " " + family,
              node -> node.admin.addFamily(TableName.of(name), FamilySchema.of(family)),
              model -> model.tables().get(name).families().add(family)));
    } else if (table.families().size() > 1) {
      moves.add(
          new Move(
              "remove " + name + " " + family,
              node -> node.admin.deleteFamily(TableName.of(name), Bytes.of(family)),
              model -> {
                model.tables().get(name).families().remove(family);
                model.tables().get(name).cells().keySet().removeIf(key -> key.endsWith(family));
              }));
    }
  }

  private static void addSnapshotMoves(
      List<Move> moves, Model state, Model.Table table, String snapshot) {
    String name = table.name();
    Model.Table held = state.snapshots().get(snapshot);
    if (held == null) {
      moves.add(
          new Move(
              "snapshot " + name + " " + snapshot,
              node -> node.admin.takeSnapshot(Snapshot.of(snapshot, TableName.of(name))),
              model -> model.snapshots().put(snapshot, table.copy(name, false))));
    } else if (held.name().equals(name) && !table.enabled()) {
      moves.addAll(
          Collections.nCopies(
              3,
              new Move(
                  "restore " + snapshot,
                  node -> node.admin.restoreSnapshot(snapshot),
                  model -> model.tables().put(name, held.copy(name, false)))));
    } else {
      moves.add(
          new Move(
              "forget " + snapshot,
              node -> node.admin.deleteSnapshot(snapshot),
              model -> model.snapshots().remove(snapshot)));
    }
  }

  private void addRegionMoves(List<Move> moves, Model.Table table) {
    String name = table.name();
    TableName tableName = TableName.of(name);
    String row = row();
    if (table.splits().contains(row)) {
      moves.addAll(
          Collections.nCopies(
              3,
              new Move(
                  "merge " + name + " " + row,
                  node -> {
                    List<RegionInfo> regions = node.regions(tableName);
                    int right = regions.indexOf(node.regionOf(tableName, row));
                    node.admin.merge(regions.subList(right - 1, right + 1));
                  },
                  model -> model.tables().get(name).splits().remove(row))));
    } else {
      moves.add(
          new Move(
              "split " + name + " " + row,
              node -> node.admin.split(node.regionOf(tableName, row), Optional.of(Bytes.of(row))),
              model -> model.tables().get(name).splits().add(row)));
    }
    moves.add(
        new Move("flush " + name, node -> node.admin.flush(node.regions(tableName)), model -> {}));
    moves.add(
        new Move(
            "compact " + name + " " + row,
            node -> node.admin.compact(node.regionOf(tableName, row), Optional.empty(), true),
            model -> {}));
    moves.add(new Move("sweep", node -> node.admin.sweep(), model -> {}));
    moves.add(
        new Move(
            "disable " + name,
            node -> node.admin.disableTable(tableName),
            model -> model.tables().put(name, table.copy(name, false))));
  }

  private static void addMovesOnDisabledTable(List<Move> moves, String name) {
    TableName tableName = TableName.of(name);
    Consumer<Model> enable =
        model -> model.tables().compute(name, (key, table) -> table.copy(name, true));
    moves.addAll(
        Collections.nCopies(
            3, new Move("enable " + name, node -> node.admin.enableTable(tableName), enable)));
    moves.add(
        new Move(
            "truncate " + name,
            node -> node.admin.truncateTable(tableName, true),
            enable.andThen(model -> model.tables().get(name).cells().clear())));
    moves.add(
        new Move(
            "drop " + name,
            node -> node.admin.deleteTable(tableName),
            model -> model.tables().remove(name)));
  }

  private String row() {
    return "r" + random.nextInt(8);
  }
}
