/** CSV and JSON Lines, in and out. Start with {@link basalt.transfer.text.CsvImport}. */
@NullMarked
package basalt.transfer.text;

import org.jspecify.annotations.NullMarked;
