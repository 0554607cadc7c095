package basalt.sql.syntax;

/** Reads the statements that start and end transactions, and those of savepoints. */
record ControlParser(Tokens tokens) {
  static boolean starts(Token first) {
    return first.isAny("BEGIN", "START", "COMMIT", "ROLLBACK", "SAVEPOINT", "RELEASE");
  }

  Statement.Control parse() {
    if (tokens.accept("SAVEPOINT")) {
      return new Statement.SetSavepoint(tokens.name());
    }
    if (tokens.accept("RELEASE")) {
      return new Statement.Release(savepoint());
    }
    if (tokens.accept("START")) {
      tokens.expect("TRANSACTION");
      return begin();
    }
    Token verb = tokens.take();
    if (!tokens.accept("WORK")) {
      tokens.accept("TRANSACTION");
    }
    if (verb.is("BEGIN")) {
      return begin();
    }
    return verb.is("ROLLBACK") && tokens.accept("TO")
        ? new Statement.RollbackTo(savepoint())
        : new Statement.End(verb.is("COMMIT"));
  }

  private String savepoint() {
    tokens.accept("SAVEPOINT");
    return tokens.name();
  }

  private Statement.Begin begin() {
    boolean isReadOnly = false;
    for (boolean isFirst = true; tokens.position < tokens.size(); isFirst = false) {
      if (!isFirst) {
        tokens.accept(",");
      }
      if (tokens.accept("ISOLATION", "LEVEL")) {
        level();
      } else if (tokens.accept("READ", "ONLY")) {
        isReadOnly = true;
      } else if (tokens.accept("READ", "WRITE")) {
        isReadOnly = false;
      } else {
        throw tokens.expected("ISOLATION LEVEL, READ ONLY or READ WRITE");
      }
    }
    return new Statement.Begin(isReadOnly);
  }

  /** The transaction is serializable, which keeps the promises of every level. */
  private void level() {
    if (!tokens.accept("SERIALIZABLE")
        && !tokens.accept("REPEATABLE", "READ")
        && !tokens.accept("READ", "COMMITTED")
        && !tokens.accept("READ", "UNCOMMITTED")) {
      throw tokens.expected("SERIALIZABLE, REPEATABLE READ, READ COMMITTED or READ UNCOMMITTED");
    }
  }
}
