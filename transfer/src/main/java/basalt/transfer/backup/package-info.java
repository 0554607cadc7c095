/**
 * Backs up snapshots, tables and whole databases, and restores them. Start with {@link
 * basalt.transfer.backup.BackupFolder}, and for restoring to a moment with {@link
 * basalt.transfer.backup.History}.
 */
@NullMarked
package basalt.transfer.backup;

import org.jspecify.annotations.NullMarked;
