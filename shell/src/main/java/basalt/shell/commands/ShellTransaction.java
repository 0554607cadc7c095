package basalt.shell.commands;

import basalt.api.Database;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Transaction;
import org.jspecify.annotations.Nullable;

/** The transaction that a shell has begun, if any, and the commands for it. */
public final class ShellTransaction {
  private @Nullable Transaction open;

  static void addTo(Commands commands) {
    commands.addAction("begin", call -> call.session().transaction().begin(call));
    commands.addAction("commit", call -> call.session().transaction().take(call).commit());
    commands.addAction("rollback", call -> call.session().transaction().take(call).rollback());
  }

  /** Returns the table as the commands are to see it. */
  Table table(Database database, TableName name) {
    return open == null ? database.table(name) : open.table(name);
  }

  public boolean isOpen() {
    return open != null;
  }

  private void begin(Invocation call) {
    call.end();
    if (open != null) {
      throw call.position().error("A transaction is open already. End it with commit or rollback.");
    }
    open = call.session().database().begin();
  }

  private Transaction take(Invocation call) {
    call.end();
    Transaction ending = open;
    if (ending == null) {
      throw call.position().error("No transaction is open. Start one with begin.");
    }
    open = null;
    return ending;
  }
}
