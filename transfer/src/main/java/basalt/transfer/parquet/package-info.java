/**
 * Parquet in and out. Read {@link basalt.transfer.parquet.ParquetImport} first.
 *
 * <p>Apache Parquet's library does the encodings and the nesting. Its code for whole files needs
 * Hadoop, and holds a whole row group in memory, so footers and pages are handled here.
 */
@NullMarked
package basalt.transfer.parquet;

import org.jspecify.annotations.NullMarked;
