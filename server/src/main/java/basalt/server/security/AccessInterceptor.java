package basalt.server.security;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.Selection;
import basalt.api.TableName;
import basalt.api.access.Action;
import basalt.api.access.Scope;
import basalt.api.index.IndexDefinition;
import basalt.api.schema.TableSchema;
import basalt.api.transaction.CommitRequest;
import basalt.master.Catalog;
import basalt.server.data.StagedLoads;
import basalt.server.data.Target;
import basalt.server.node.HostedRegions;
import basalt.server.request.Handler;
import basalt.server.request.Interceptor;
import basalt.server.request.InternalRequest;
import basalt.server.request.RequestContext;
import basalt.server.request.Restrictions;
import basalt.storage.bulk.Definitions;
import basalt.storage.bulk.SalvageSteps;
import basalt.storage.bulk.SnapshotImage;
import basalt.wire.admin.MetaRows;
import basalt.wire.request.Found;
import basalt.wire.request.Request;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds one user to their {@link Rights}. A kind of request that has no rule here is refused. */
public final class AccessInterceptor implements Interceptor {
  /** The steps of the master's that the audit log records, even if they are allowed. */
  private static final Set<String> AUDITED_STEPS =
      Set.of(
          SnapshotImage.DESCRIBE,
          SnapshotImage.FINISH,
          Definitions.KEEP_CHANGES,
          SalvageSteps.ACCEPT);

  private final Rights rights;
  private final MetaRules meta;
  private final HostedRegions hosted;
  private final Supplier<Database> database;
  private final StagedLoads staging;

  /** Takes a database that acts as the same user. */
  public AccessInterceptor(
      Rights rights, HostedRegions hosted, Supplier<Database> database, StagedLoads staging) {
    this.staging = staging;
    this.rights = rights;
    this.meta = new MetaRules(rights);
    this.hosted = hosted;
    this.database = database;
  }

  @Override
  public @Nullable Object intercept(Request<?> request, RequestContext context, Handler next) {
    if (request instanceof Request.ToScanner<?> toScanner) {
      return onScanner(toScanner, context, next);
    }
    ColumnRules rules = rulesOf(context);
    if (rules == null) {
      return null;
    }
    boolean isMeta = context.target().kind() == Target.Kind.META;
    if (request instanceof Request.GetRow get) {
      if (isMeta) {
        return meta.admitsGet(get.get().row()) ? next.handle(get, context) : new Found(0, 0, 0);
      }
      Get readable = new Get(get.get().row(), rules.readable(get.get().selection()));
      return next.handle(
          new Request.GetRow(get.region(), readable, get.sink()),
          context.with(Restrictions.onGet(rules)));
    } else if (request instanceof Request.RelayGet relay) {
      Get readable = new Get(relay.get().row(), rules.readable(relay.get().selection()));
      return next.handle(new Request.RelayGet(relay.region(), readable), context);
    } else if (request instanceof Request.WriteRows write) {
      rules.checkWrite(write.write());
      return next.handle(write, context);
    } else if (request instanceof Request.OpenScan open) {
      return isMeta ? scanMeta(open, context, next) : scan(open, rules, context, next);
    } else if (request instanceof InternalRequest.Begin) {
      return next.handle(request, context);
    } else if (request instanceof InternalRequest.Commit commit) {
      return onCommit(commit, context, next);
    } else if (request instanceof Request.LoadFiles load) {
      return loadFiles(load, rules, () -> requireNonNull(next.handle(request, context)));
    }
    String what =
        "call "
            + (request instanceof Request.CallEndpoint call
                ? call.call().name()
                : ((InternalRequest<?>) request).name());
    if (isMeta) {
      return callMaster(request, what, context, next);
    }
    checkCall(request, what, rules);
    // Observers may hide cells from reads, and the stream shows them as they are stored.
    if (request instanceof InternalRequest.ReadChanges read
        && Boolean.TRUE.equals(
            next.handle(
                new InternalRequest.AreReadsObserved(read.name(), read.region()), context))) {
      rights.require("read changes past observers", Scope.of(rules.schema().name()), Action.ADMIN);
    }
    return next.handle(
        request,
        context.with(
            Restrictions.onEndpoint(access -> new GuardedRegion(access, rules, database), rules)));
  }

  private @Nullable Object onCommit(
      InternalRequest.Commit call, RequestContext context, Handler next) {
    CommitRequest asked = call.commit();
    asked.parts().forEach(this::checkPart);
    if (call.method() != CommitRequest.Method.RESERVE
        && call.method() != CommitRequest.Method.RELEASE) {
      return next.handle(call, context);
    }
    // Only who may write a table may hold up its writers.
    List<CommitRequest.Part> parts =
        asked.parts().stream()
            .filter(part -> rights.has(Scope.of(part.table()), Action.WRITE))
            .toList();
    return parts.isEmpty()
        ? Bytes.EMPTY
        : next.handle(
            new InternalRequest.Commit(
                call.name(), call.region(), call.method(), asked.with(parts), call.sizeBytes()),
            context);
  }

  private void checkPart(CommitRequest.Part part) {
    ColumnRules rules = new ColumnRules(rights, schemaOf(part.table()));
    if (!part.reads().isEmpty()) {
      rules.requireSome(Action.READ, "read");
    }
    part.indexReads().forEach(read -> rules.checkIndexRead(read.index()));
    if (part.hasStaged()) {
      rules.requireSome(Action.WRITE, "write");
    }
    if (!part.writes().isEmpty()) {
      rules.checkWrite(part.writes().toWrite());
    }
  }

  private TableSchema schemaOf(TableName table) {
    return hosted.schemaOf(table).orElseGet(() -> database.get().admin().table(table).schema());
  }

  private Object loadFiles(Request.LoadFiles load, ColumnRules rules, Supplier<Object> run) {
    Scope table = Scope.of(rules.schema().name());
    if (Catalog.isInternal(rules.schema().name())) {
      throw rights.deny("bulk load", "being a node");
    }
    rights.require("bulk load", table, Action.WRITE);
    if (staging.readsAsCaller(load.files())) {
      return rights.perform("load files into " + table, table, run, Action.WRITE);
    }
    // The node reads the files as itself, so the caller could name any that others have staged.
    return rights.perform(
        "load staged files into " + table, Scope.GLOBAL, run, Action.CREATE, Action.ADMIN);
  }

  /** Returns null if it would have to wait to learn the table's schema. */
  private @Nullable ColumnRules rulesOf(RequestContext context) {
    Target target = context.target();
    TableSchema schema =
        switch (target.kind()) {
          case STORED -> target.region().spec().schema();
          case META -> MetaRows.SCHEMA;
          case SALTED ->
              context.mayBlock()
                  ? schemaOf(target.table())
                  : hosted.schemaOf(target.table()).orElse(null);
        };
    return schema == null ? null : new ColumnRules(rights, schema);
  }

  private @Nullable Object scanMeta(Request.OpenScan open, RequestContext context, Handler next) {
    return context.mayBlock()
        ? next.handle(open, context.with(Restrictions.onMeta(meta.admitScan(open.scan()))))
        : null;
  }

  private static @Nullable Object scan(
      Request.OpenScan open, ColumnRules rules, RequestContext context, Handler next) {
    Selection asked = open.scan().selection();
    Selection readable = rules.readable(asked);
    return next.handle(
        open.selecting(readable),
        context.with(
            Restrictions.onScan(
                () -> rules.readable(asked).columns().equals(readable.columns()), rules)));
  }

  /** Another user's scanner is as unknown as one that has expired. */
  private static @Nullable Object onScanner(
      Request.ToScanner<?> request, RequestContext context, Handler next) {
    boolean isOwn = context.scan().user().equals(context.user());
    if (request instanceof Request.CloseScan) {
      return !isOwn || next.handle(request, context) != null;
    }
    boolean mayGoOn = false;
    try {
      mayGoOn = isOwn && context.scan().isStillAllowed().getAsBoolean();
    } finally {
      if (isOwn && !mayGoOn) {
        next.handle(new Request.CloseScan(request.scannerId()), context);
      }
    }
    if (!mayGoOn) {
      throw ErrorCode.SCANNER_EXPIRED.exception(
          "Scanner %d is unknown. It was closed, or its user's rights have changed.",
          request.scannerId());
    }
    return next.handle(request, context);
  }

  /** The master's steps copy any store file out and any snapshot in, and give up on any data. */
  private Object callMaster(Request<?> request, String what, RequestContext context, Handler next) {
    Supplier<Object> call = () -> requireNonNull(next.handle(request, context));
    if ((request instanceof InternalRequest.BackupStep backup
            && AUDITED_STEPS.contains(backup.step()))
        || (request instanceof InternalRequest.SalvageStep salvage
            && AUDITED_STEPS.contains(salvage.step()))) {
      return rights.perform(what, Scope.GLOBAL, call, Action.ADMIN);
    }
    rights.require(what, Scope.GLOBAL, Action.ADMIN);
    return call.get();
  }

  private void checkCall(Request<?> request, String what, ColumnRules rules) {
    TableName table = rules.schema().name();
    if (request instanceof InternalRequest.ReadEntries && IndexDefinition.isIndexTable(table)) {
      rules.readable(Selection.ALL);
    } else if (Catalog.isInternal(table)) {
      throw rights.deny(what, "being a node");
    } else if (request instanceof Request.CallEndpoint) {
      rights.require(what, Scope.of(table), Action.EXEC);
    } else if (request instanceof InternalRequest.RunSql
        || request instanceof InternalRequest.ReadChanges
        || request instanceof InternalRequest.AreReadsObserved) {
      rules.requireSome(Action.READ, "read");
    } else if (request instanceof InternalRequest.ReadEntries read) {
      rules.checkIndexRead(read.entries().index());
    } else if (request instanceof InternalRequest.LoadRows
        || request instanceof InternalRequest.OpenHfiles
        || request instanceof InternalRequest.ReadHfiles) {
      rights.require("bulk load", Scope.of(table), Action.WRITE);
    } else {
      throw rights.deny(what, "being a node");
    }
  }
}
