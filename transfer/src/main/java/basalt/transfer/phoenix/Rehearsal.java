package basalt.transfer.phoenix;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.sql.catalog.TableDef;
import basalt.sql.value.DataType;
import basalt.transfer.Statements;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Defines everything in an empty database first. So all that Basalt would refuse is known before
 * the real one changes, and there a table can be created with all its views in one step.
 */
final class Rehearsal {
  private final Database scratch;
  private final Statements statements;
  private final SourceTables hbase;
  private final List<String> problems = new ArrayList<>();

  Rehearsal(Database scratch, Statements statements, SourceTables hbase) {
    this.scratch = scratch;
    this.statements = statements;
    this.hbase = hbase;
  }

  /** Returns each thing that has failed, with the reason. */
  List<String> problems() {
    return problems;
  }

  /** Returns the schema of the copy before it has indexes, unless the table itself fails. */
  Optional<TableSchema> ofTable(PhoenixNode table) {
    if (!attempt(table.entry(), () -> createTable(table))) {
      return Optional.empty();
    }
    List<PhoenixNode> created = new ArrayList<>(List.of(table));
    for (int i = 0; i < created.size(); i++) {
      PhoenixEntry parent = created.get(i).entry();
      for (PhoenixNode view : created.get(i).views()) {
        if (attempt(view.entry(), () -> createView(view, parent))) {
          created.add(view);
        }
      }
    }
    TableSchema schema = scratch.admin().table(table.entry().name().inBasalt()).schema();
    for (PhoenixNode node : created) {
      for (PhoenixEntry index : node.indexes()) {
        attempt(
            index,
            () -> statements.run(index.name().tenant(), Definitions.ofIndex(index, node, false)));
      }
    }
    return Optional.of(schema);
  }

  void ofSequence(PhoenixSequence sequence) {
    attempt(
        "sequence " + sequence.name(),
        () ->
            sequence
                .statements(Optional.empty())
                .forEach(sql -> statements.run(sequence.name().tenant(), sql)));
  }

  private boolean attempt(Object what, Runnable step) {
    try {
      step.run();
      return true;
    } catch (BasaltException e) {
      problems.add(what + ": " + e.getMessage());
      return false;
    }
  }

  private void createTable(PhoenixNode node) {
    PhoenixEntry table = node.entry();
    requireReadable(table);
    TableName name = table.name().inBasalt();
    List<FamilySchema> families = hbase.familiesOf(table.stored()).families();
    // CREATE TABLE would otherwise take a table that is there for one that others write.
    if (table.isMappedView()) {
      scratch.admin().ensureNamespace(name.namespace());
      scratch.admin().createTable(new TableSchema(name, families, Options.NONE), List.of());
    }
    statements.run(table.name().tenant(), Definitions.ofTable(node));
    scratch
        .admin()
        .alterTable(
            name,
            schema -> {
              TableSchema changed = schema;
              for (FamilySchema family : families) {
                changed = changed.withFamily(family);
              }
              return changed;
            });
  }

  private static void requireReadable(PhoenixEntry table) {
    SystemRow header = table.header();
    refuseIf(
        header.flag("TRANSACTIONAL") || header.small("TRANSACTION_PROVIDER", DataType.TINYINT) > 0,
        "It is transactional, and only Phoenix's transaction manager knows which of its cells"
            + " count. Copy its rows to a plain table in Phoenix first.");
    String physical = header.text("PHYSICAL_TABLE_NAME");
    refuseIf(
        table.link(PhoenixEntry.LINK_TO_TRANSFORMED).isPresent()
            || (!physical.isEmpty() && !physical.equals(table.name().name())),
        "Phoenix has moved it to another table of HBase, or is doing so. Copy its rows to a new"
            + " table in Phoenix first.");
    refuseIf(
        !table.isMappedView()
            && !header.flag("ROW_KEY_ORDER_OPTIMIZABLE")
            && table.columns().stream()
                .anyMatch(column -> column.isDescending() && column.type().width() == 0),
        "Its descending keys are in the form from before Phoenix 4.5. Run psql.py -u on it first.");
    refuseIf(
        table.isMappedView() && (table.saltBuckets() > 0 || header.flag(TableDef.MULTI_TENANT)),
        "In Basalt, a view that maps a table cannot be salted or MULTI_TENANT.");
    refuseExpiry(table);
  }

  private void createView(PhoenixNode view, PhoenixEntry parent) {
    refuseIf(
        view.entry().link(PhoenixEntry.LINK_TO_DROPPED_COLUMN).isPresent(),
        "It has dropped a column of its parent, which a view in Basalt cannot.");
    refuseExpiry(view.entry());
    statements.run(view.entry().name().tenant(), Definitions.ofView(view, parent));
  }

  private static void refuseExpiry(PhoenixEntry entry) {
    refuseIf(
        entry.header().number("PHOENIX_TTL", DataType.BIGINT).orElse(0L) > 0,
        "It has a PHOENIX_TTL, so Basalt would show rows that have expired.");
  }

  private static void refuseIf(boolean isRefused, String reason) {
    if (isRefused) {
      throw ErrorCode.INVALID_ARGUMENT.exception("%s", reason);
    }
  }
}
