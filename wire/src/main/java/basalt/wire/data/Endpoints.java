package basalt.wire.data;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Condition;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Nonce;
import basalt.api.RegionInfo;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.wire.CellBlockReader;
import basalt.wire.Protos;
import basalt.wire.client.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import org.apache.hbase.thirdparty.com.google.protobuf.UnknownFieldSet;

/**
 * The coprocessor services that stock client code calls, built in for every table. Their own
 * messages are not among the shaded ones, so they are read and written by field number.
 */
public final class Endpoints {
  public static final String MULTI_ROW_SERVICE = "MultiRowMutationService";

  private static final int MUTATIONS = 1;
  private static final int NONCE_GROUP = 2;
  private static final int NONCE = 3;
  private static final int CONDITIONS = 5;
  private static final int PROCESSED = 1;

  /** Fields that Basalt's client adds to a call: the ends of the range that it asks about. */
  private static final int RANGE_START = 100;

  private static final int RANGE_END = 101;

  private static final Duration NO_TIMEOUT = Duration.ofHours(1);

  private final DataPlane plane;

  public Endpoints(DataPlane plane) {
    this.plane = plane;
  }

  static ClientProtos.CoprocessorServiceCall encode(EndpointCall call, Bytes row) {
    return ClientProtos.CoprocessorServiceCall.newBuilder()
        .setRow(Protos.byteString(row))
        .setServiceName(call.service())
        .setMethodName(call.method())
        .setRequest(Protos.byteString(call.request()))
        .setUnknownFields(
            UnknownFieldSet.newBuilder()
                .mergeLengthDelimitedField(RANGE_START, Protos.byteString(call.range().start()))
                .mergeLengthDelimitedField(RANGE_END, Protos.byteString(call.range().end()))
                .build())
        .build();
  }

  /** Runs a call, which may block, and returns the name and bytes of its response. */
  HBaseProtos.NameBytesPair call(
      Bytes region, ClientProtos.CoprocessorServiceCall call, int timeoutMillis) {
    return Protos.pair(
        call.getMethodName() + "Response",
        call(
            region,
            new EndpointCall(
                new KeyRange(
                    Protos.bytes(field(call.getUnknownFields(), RANGE_START)),
                    Protos.bytes(field(call.getUnknownFields(), RANGE_END))),
                call.getServiceName().replaceFirst("^hbase\\.pb\\.", ""),
                call.getMethodName(),
                Protos.bytes(call.getRequest()),
                Deadline.after(
                    timeoutMillis > 0 ? Duration.ofMillis(timeoutMillis) : NO_TIMEOUT))));
  }

  /** Calls one of these services, or else the plane's endpoint. It may block. */
  public Bytes call(Bytes region, EndpointCall call) {
    try {
      if (call.service().equals(MULTI_ROW_SERVICE) && call.method().equals("MutateRows")) {
        return mutateRows(region, call);
      }
      return call.service().equals("AggregateService")
          ? Bytes.wrap(Aggregation.run(plane, region, call).toByteArray())
          : plane.invoke(region, call);
    } catch (InvalidProtocolBufferException e) {
      throw malformed(e);
    }
  }

  private Bytes mutateRows(Bytes region, EndpointCall call) throws InvalidProtocolBufferException {
    UnknownFieldSet request = UnknownFieldSet.parseFrom(call.request().array());
    Write write = writeOf(call);
    if (RegionInfo.isVirtual(region)) {
      // The real region of the first row refuses any row that it does not hold.
      Bytes first =
          write.mutations().stream()
              .map(Mutation::row)
              .findFirst()
              .or(() -> write.conditions().stream().map(Condition::row).findFirst())
              .orElse(Bytes.EMPTY);
      return plane.invoke(
          region,
          new EndpointCall(
              new KeyRange(first, Bytes.EMPTY),
              call.service(),
              call.method(),
              call.request(),
              call.deadline()));
    }
    DataPlane.Writes writes = plane.startWrites();
    WriteResult result =
        requireNonNull(
            writes.write(
                region,
                write,
                new Nonce(number(request, NONCE_GROUP), number(request, NONCE)),
                true));
    BasaltException.await(writes.finish());
    return Bytes.wrap(
        UnknownFieldSet.newBuilder()
            .mergeVarintField(PROCESSED, result.applied() ? 1 : 0)
            .build()
            .toByteArray());
  }

  /** Returns what a call to {@link #MULTI_ROW_SERVICE} asks for. */
  public static Write writeOf(EndpointCall call) {
    try {
      UnknownFieldSet request = UnknownFieldSet.parseFrom(call.request().array());
      List<Mutation> mutations = new ArrayList<>();
      for (ByteString mutation : request.getField(MUTATIONS).getLengthDelimitedList()) {
        mutations.add(
            WriteMessages.toMutation(
                ClientProtos.MutationProto.parseFrom(mutation),
                new CellBlockReader(Bytes.EMPTY.array(), 0, 0)));
      }
      List<Condition> conditions = new ArrayList<>();
      for (ByteString condition : request.getField(CONDITIONS).getLengthDelimitedList()) {
        conditions.add(WriteMessages.toCondition(ClientProtos.Condition.parseFrom(condition)));
      }
      return new Write(mutations, conditions);
    } catch (InvalidProtocolBufferException e) {
      throw malformed(e);
    }
  }

  private static BasaltException malformed(InvalidProtocolBufferException cause) {
    return ErrorCode.INVALID_ARGUMENT.exception(
        "The endpoint's request is malformed: %s", cause.getMessage());
  }

  private static long number(UnknownFieldSet message, int field) {
    return message.getField(field).getVarintList().stream().findFirst().orElse(0L);
  }

  static ByteString field(UnknownFieldSet message, int number) {
    return message.getField(number).getLengthDelimitedList().stream()
        .findFirst()
        .orElse(ByteString.EMPTY);
  }
}
