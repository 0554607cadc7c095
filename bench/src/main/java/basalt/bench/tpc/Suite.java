package basalt.bench.tpc;

import java.sql.Connection;
import java.util.List;

/** A benchmark's tables and queries, at one scale. */
public interface Suite {
  /** Returns a name for a folder, which tells the scales apart. */
  String name();

  List<GeneratedTable> tables();

  int queryCount();

  /**
   * Returns the query of a number, from 1. It is the same on every call.
   *
   * @param loaded has the data, for a suite that must find parameters which select some rows
   */
  Query query(int number, Connection loaded);
}
