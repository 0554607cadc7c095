package basalt.bench;

import static basalt.bench.TpccRandom.CUSTOMERS;
import static basalt.bench.TpccRandom.DISTRICTS;
import static basalt.bench.TpccRandom.ITEMS;
import static basalt.bench.TpccRandom.between;
import static basalt.bench.TpccRandom.chance;
import static basalt.bench.TpccRandom.decimal;
import static basalt.bench.TpccRandom.digits;
import static basalt.bench.TpccRandom.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates TPC-C's tables, and fills them by its clause 4.3.3. */
final class TpccLoad {
  /** So many of each district's first orders have been delivered. */
  static final int DELIVERED = 2100;

  private static final int BATCH_ROWS = 1000;
  private static final int THREADS = 2;

  private final SqlSession session;
  private final Timestamp now = Timestamp.from(Instant.now());
  private final Map<String, String> inserts = new HashMap<>();
  private int rows;

  private TpccLoad(SqlSession session) {
    this.session = session;
  }

  static void run(SqlServer server) throws Exception {
    try (InputStream schema = requireNonNull(TpccLoad.class.getResourceAsStream("tpcc.sql"))) {
      server.connect().define(new String(schema.readAllBytes(), UTF_8).split(";\\s*"));
    }
    new TpccLoad(server.connect()).loadItems();
    AtomicInteger begun = new AtomicInteger();
    Meter.run(
        THREADS,
        () -> {
          int warehouse = begun.incrementAndGet();
          if (warehouse > server.options().warehouses) {
            return 0;
          }
          new TpccLoad(server.connect()).loadWarehouse(warehouse);
          return 1;
        });
    server.finishLoad();
  }

  private void loadItems() throws SQLException {
    for (int item = 1; item <= ITEMS; item++) {
      insert(
          "item",
          item,
          between(1, 10_000),
          text(14, 24),
          decimal(100, 10_000, 2),
          TpccRandom.goodsData());
    }
    session.commit();
  }

  private void loadWarehouse(int warehouse) throws SQLException {
    insertWithAddress("warehouse", warehouse, text(6, 10), decimal(0, 2000, 4), 300_000);
    for (int item = 1; item <= ITEMS; item++) {
      List<Object> stock =
          new ArrayList<>(
              List.of(warehouse, item, between(10, 100), 0, 0, 0, TpccRandom.goodsData()));
      Stream.generate(() -> text(24, 24)).limit(DISTRICTS).forEach(stock::add);
      insert("stock", stock.toArray());
    }
    for (int district = 1; district <= DISTRICTS; district++) {
      insertWithAddress(
          "district", warehouse, district, text(6, 10), decimal(0, 2000, 4), 30_000, CUSTOMERS + 1);
      loadCustomers(warehouse, district);
      loadOrders(warehouse, district);
    }
    session.commit();
  }

  private void loadCustomers(int warehouse, int district) throws SQLException {
    for (int customer = 1; customer <= CUSTOMERS; customer++) {
      String name =
          customer <= TpccRandom.NAMES ? TpccRandom.name(customer - 1) : TpccRandom.loadedName();
      insertWithAddress(
          "customer",
          warehouse,
          district,
          customer,
          text(8, 16),
          "OE",
          name,
          digits(16),
          now,
          chance(10) ? "BC" : "GC",
          50_000,
          decimal(0, 5000, 4),
          -10,
          10,
          1,
          0,
          text(300, 500));
      insert(
          "history", warehouse, district, customer, 1, warehouse, district, now, 10, text(12, 24));
    }
  }

  private void loadOrders(int warehouse, int district) throws SQLException {
    List<Integer> customers = new ArrayList<>(IntStream.rangeClosed(1, CUSTOMERS).boxed().toList());
    Collections.shuffle(customers);
    for (int order = 1; order <= CUSTOMERS; order++) {
      boolean isNew = order > DELIVERED;
      int lines = between(5, 15);
      insert(
          "orders",
          warehouse,
          district,
          order,
          customers.get(order - 1),
          now,
          isNew ? null : between(1, 10),
          lines,
          1);
      if (isNew) {
        insert("new_order", warehouse, district, order);
      }
      for (int line = 1; line <= lines; line++) {
        insert(
            "order_line",
            warehouse,
            district,
            order,
            line,
            between(1, ITEMS),
            warehouse,
            isNew ? null : now,
            5,
            isNew ? decimal(1, 999_999, 2) : BigDecimal.ZERO,
            text(24, 24));
      }
    }
  }

  private void insertWithAddress(String table, Object... values) throws SQLException {
    List<Object> row = new ArrayList<>(List.of(values));
    row.addAll(List.of(text(10, 20), text(10, 20), text(10, 20), text(2, 2), digits(4) + "11111"));
    insert(table, row.toArray());
  }

  private void insert(String table, @Nullable Object... values) throws SQLException {
    session.batch(
        inserts.computeIfAbsent(
            table,
            name -> "INSERT INTO " + name + " VALUES (?" + ", ?".repeat(values.length - 1) + ")"),
        values);
    if (++rows % BATCH_ROWS == 0) {
      session.commit();
    }
  }
}
