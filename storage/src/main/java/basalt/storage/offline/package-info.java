/** What is done to regions' files while no engine has them open: splits, copies and salvage. */
@NullMarked
package basalt.storage.offline;

import org.jspecify.annotations.NullMarked;
