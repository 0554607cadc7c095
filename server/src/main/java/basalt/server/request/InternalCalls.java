package basalt.server.request;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Table;
import basalt.api.changes.ChangePage;
import basalt.api.index.EntryPage;
import basalt.api.schema.SqlOption;
import basalt.api.transaction.CommitRequest;
import basalt.server.data.BulkLoads;
import basalt.server.data.StagedLoad;
import basalt.server.data.Target;
import basalt.server.index.IndexMessages;
import basalt.server.proto.NodeProtos;
import basalt.server.proto.ProtoBytes;
import basalt.storage.bulk.HfileOrder;
import basalt.storage.bulk.PackedRows;
import basalt.storage.bulk.SalvageSteps;
import basalt.storage.bulk.SnapshotImage;
import basalt.storage.io.Decoder;
import basalt.storage.io.DiskUser;
import basalt.wire.request.EndpointCall;
import basalt.wire.request.StagedFile;
import basalt.wire.request.Workload;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns the calls that carry an {@link InternalRequest} into one. No other part of a node looks at
 * a service's name.
 */
public final class InternalCalls {
  private static final String LOAD_SERVICE = "BasaltStagedFiles";

  private InternalCalls() {}

  /** Says which threads a call may block, without reading its argument. */
  public static Workload workloadOf(EndpointCall call) {
    // A commit waits for its steps, so those must not need the threads that commits have.
    boolean isStep =
        call.service().equals(CommitRequest.SERVICE)
            && CommitRequest.Method.named(call.method()).isEmpty();
    return isStep || call.service().equals(EntryPage.SERVICE) ? Workload.INDEX : Workload.ENDPOINT;
  }

  /** Returns null for a call to any other endpoint. */
  public static @Nullable InternalRequest<?> decode(Bytes region, EndpointCall call) {
    try {
      return Target.isMeta(region) && !call.service().equals(PackedRows.SERVICE)
          ? toMaster(region, call)
          : toRegion(region, call);
    } catch (IndexOutOfBoundsException | BufferUnderflowException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("The request to %s is malformed.", call.service());
    }
  }

  private static @Nullable InternalRequest<?> toMaster(Bytes region, EndpointCall call) {
    return switch (call.service()) {
      case CommitRequest.SERVICE ->
          call.method().equals(CommitRequest.BEGIN)
              ? new InternalRequest.Begin(
                  call.name(),
                  region,
                  call.request().isEmpty() ? 0 : ByteBuffer.wrap(call.request().array()).getLong())
              : null;
      case SnapshotImage.SERVICE ->
          new InternalRequest.BackupStep(call.name(), region, call.method(), call.request());
      case SalvageSteps.SERVICE ->
          new InternalRequest.SalvageStep(call.name(), region, call.method(), call.request());
      default -> null;
    };
  }

  private static @Nullable InternalRequest<?> toRegion(Bytes region, EndpointCall call) {
    return switch (call.service()) {
      case EntryPage.SERVICE -> toIndex(region, call);
      case ChangePage.SERVICE ->
          new InternalRequest.ReadChanges(
              call.name(),
              region,
              call.range(),
              call.method().equals(ChangePage.READ)
                  ? Optional.of(ChangePage.Request.decode(call.request()))
                  : Optional.empty());
      case SqlOption.ENDPOINT ->
          call.method().equals(SqlOption.READ_OBSERVERS)
              ? new InternalRequest.AreReadsObserved(call.name(), region)
              : new InternalRequest.RunSql(call.name(), region, call);
      case PackedRows.SERVICE -> toBulkLoad(region, call);
      case CommitRequest.SERVICE -> toTransaction(region, call);
      case LOAD_SERVICE -> loadShare(region, call);
      default -> null;
    };
  }

  private static InternalRequest<?> toTransaction(Bytes region, EndpointCall call) {
    return CommitRequest.Method.named(call.method())
        .<InternalRequest<?>>map(
            method ->
                new InternalRequest.Commit(
                    call.name(),
                    region,
                    method,
                    CommitRequest.decode(call.request()),
                    call.request().length()))
        .orElseGet(
            () ->
                new InternalRequest.CommitStep(call.name(), region, call.method(), call.request()));
  }

  private static InternalRequest<?> toIndex(Bytes region, EndpointCall call) {
    return switch (call.method()) {
      case EntryPage.READ ->
          new InternalRequest.ReadEntries(
              call.name(), region, call.range(), EntryPage.Request.decode(call.request()));
      case IndexMessages.APPLY ->
          new InternalRequest.ApplyEntries(
              call.name(), region, IndexMessages.decodeApply(call.request()));
      case IndexMessages.RIVALS, IndexMessages.HOLDERS ->
          new InternalRequest.CheckEntries(
              call.name(), region, call.method(), IndexMessages.Keys.decode(call.request()));
      case IndexMessages.SETTLE ->
          new InternalRequest.SettleEntries(
              call.name(), region, IndexMessages.decodeSettle(call.request()));
      default ->
          throw ErrorCode.UNSUPPORTED.exception(
              "Indexes have no call '%s'.", Bytes.of(call.method()).brief());
    };
  }

  private static InternalRequest<?> toBulkLoad(Bytes region, EndpointCall call) {
    Decoder in = new Decoder(call.request().array());
    return switch (call.method()) {
      case HfileOrder.OPEN ->
          new InternalRequest.OpenHfiles(call.name(), region, in.getLong(), HfileOrder.read(in));
      case HfileOrder.READ -> new InternalRequest.ReadHfiles(call.name(), region, in.getLong());
      default -> loadRows(region, call, in);
    };
  }

  private static InternalRequest<?> loadRows(Bytes region, EndpointCall call, Decoder in) {
    BulkLoads.Step step =
        switch (call.method()) {
          case PackedRows.ADD -> BulkLoads.Step.ADD;
          case PackedRows.SEAL -> BulkLoads.Step.SEAL;
          case PackedRows.ATTACH -> BulkLoads.Step.ATTACH;
          case PackedRows.ABORT -> BulkLoads.Step.ABORT;
          default ->
              throw ErrorCode.UNSUPPORTED.exception(
                  "A bulk load has no step '%s'.", Bytes.of(call.method()).brief());
        };
    long load = in.getLong();
    long chunk = step == BulkLoads.Step.ADD ? in.getVarint() : 0;
    return new InternalRequest.LoadRows(
        call.name(), region, load, step, chunk, new PackedRows(in), call.request().length());
  }

  /** Sends {@link InternalRequest.LoadShare} to every region of a table, and waits for them all. */
  public static void loadShares(Table table, StagedLoad load) {
    NodeProtos.LoadShare.Builder message = NodeProtos.LoadShare.newBuilder();
    for (StagedFile file : load.files()) {
      message
          .addFilesBuilder()
          .setLocation(file.location())
          .setFamily(ProtoBytes.wrap(file.family()));
    }
    load.reader()
        .ifPresent(
            user ->
                message
                    .getReaderBuilder()
                    .setName(user.name())
                    .setTokenIdentifier(ProtoBytes.wrap(user.token().identifier()))
                    .setTokenPassword(ProtoBytes.wrap(user.token().password())));
    Bytes request = ProtoBytes.of(message.setToken(load.token()).build());
    BasaltException.await(table.invokeAll(KeyRange.ALL, LOAD_SERVICE, "Load", request));
  }

  private static InternalRequest<?> loadShare(Bytes region, EndpointCall call) {
    NodeProtos.LoadShare share = ProtoBytes.parse(NodeProtos.LoadShare.parser(), call.request());
    List<StagedFile> files =
        share.getFilesList().stream()
            .map(file -> new StagedFile(file.getLocation(), ProtoBytes.of(file.getFamily())))
            .toList();
    Optional<DiskUser> reader =
        share.hasReader() ? Optional.of(userOf(share.getReader())) : Optional.empty();
    return new InternalRequest.LoadShare(
        call.name(), region, new StagedLoad(share.getToken(), files, true, reader), call.range());
  }

  private static DiskUser userOf(NodeProtos.LoadShare.Reader reader) {
    return new DiskUser(
        reader.getName(),
        new DiskUser.Token(
            ProtoBytes.of(reader.getTokenIdentifier()), ProtoBytes.of(reader.getTokenPassword())));
  }
}
