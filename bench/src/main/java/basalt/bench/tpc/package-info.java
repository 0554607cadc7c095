/** TPC-H and TPC-DS for any JDBC connection: tables, data, queries, answers. Read {@link Suite}. */
@NullMarked
package basalt.bench.tpc;

import org.jspecify.annotations.NullMarked;
