package basalt.bench;

import java.util.Map;

/** One line of the report. Lines run in this order, on one table that is loaded once. */
enum Line {
  FIRST_LOAD("the first load after a start", 6, 1),
  LOAD("load, in batches of 100", 6, 1),
  C("YCSB C: reads", 5, 1),
  UNIFORM("gets of any row alike", 3, 1),
  OWN_CLIENT("YCSB C by each one's client", 0, 3),
  PIPELINED("gets pipelined 32 deep", 15, 1),
  SCAN("full scan (rows)", 3, 1),
  FILTER("scan that rejects all (rows)", 10, 1),
  FILTER_LAST("the same by the last column", 8, 1),
  B("YCSB B: 5% updates", 5, 1),
  A("YCSB A: 50% updates", 4, 1),
  F("YCSB F: read, modify, write", 4, 1),
  D("YCSB D: read the latest", 5, 1),
  E("YCSB E: short scans", 6, 1),
  COUNTER("increments of one cell", 0, 1),
  DDL("create and drop 100 regions", 0, 5),
  CSV_PUTS("CSV rows by buffered puts", 0, 0),
  CSV_IMPORT("CSV rows by basalt import", 0, 2);

  final String title;

  /** The least that HBase's CPU per operation, divided by Basalt's, should be; 0 for no target. */
  final double cpuTarget;

  /** The least that Basalt's operations a second, divided by HBase's, should be. */
  final double rateTarget;

  Line(String title, double cpuTarget, double rateTarget) {
    this.title = title;
    this.cpuTarget = cpuTarget;
    this.rateTarget = rateTarget;
  }

  boolean runsOn(Peer peer) {
    return peer == Peer.BASALT || (this != CSV_PUTS && this != CSV_IMPORT);
  }

  Sample measure(Trial trial) throws Exception {
    return switch (this) {
      case FIRST_LOAD -> YcsbWork.firstLoad(trial);
      case LOAD -> YcsbWork.load(trial);
      case A -> YcsbWork.mix(trial, Map.of("read", 0.5, "update", 0.5));
      case B -> YcsbWork.mix(trial, Map.of("read", 0.95, "update", 0.05));
      case C -> YcsbWork.mix(trial, Map.of("read", 1.0));
      case D -> YcsbWork.mix(trial, "latest", Map.of("read", 0.95, "insert", 0.05));
      case UNIFORM -> YcsbWork.mix(trial, "uniform", Map.of("read", 1.0));
      case E -> YcsbWork.mix(trial, Map.of("scan", 0.95, "insert", 0.05));
      case F -> YcsbWork.mix(trial, Map.of("read", 0.5, "readmodifywrite", 0.5));
      case OWN_CLIENT -> OwnClientWork.measure(trial);
      case PIPELINED -> PipelinedGets.measure(trial);
      case SCAN -> ScanWork.everyRow(trial);
      case FILTER -> ScanWork.rejectingEveryRow(trial, "field0");
      case FILTER_LAST -> ScanWork.rejectingEveryRow(trial, "field9");
      case COUNTER -> CounterWork.measure(trial);
      case DDL -> SchemaWork.measure(trial);
      case CSV_PUTS -> ImportWork.byPuts(trial);
      case CSV_IMPORT -> ImportWork.byCommand(trial);
    };
  }
}
