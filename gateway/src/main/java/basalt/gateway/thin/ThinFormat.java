package basalt.gateway.thin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import basalt.gateway.rows.CallMemory;
import basalt.sql.value.SqlError;
import java.io.IOException;
import java.util.Map;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.remote.JsonService;
import org.apache.calcite.avatica.remote.ProtobufTranslation;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;

/** The two forms of Avatica's messages. */
public enum ThinFormat {
  /** Its marks are the tags of the fields that can repeat. */
  PROTOBUF("application/octet-stream", "\n\022\032\"B"),
  JSON("application/json;charset=utf-8", "{[,");

  private static final String MESSAGE_NAMES = "org.apache.calcite.";
  private static final ProtobufTranslation TRANSLATION = new ProtobufTranslationImpl();

  private final String contentType;

  /** Each object that a message is parsed into starts at one of these bytes. */
  private final String marks;

  ThinFormat(String contentType, String marks) {
    this.contentType = contentType;
    this.marks = marks;
  }

  /** Java's driver gives both the same Content-Type. Protobuf has a tag, a length and a name. */
  public static ThinFormat of(byte[] body) {
    String start = new String(body, 0, Math.min(body.length, 32), ISO_8859_1);
    return start.startsWith("\n") && start.startsWith(MESSAGE_NAMES, 2) ? PROTOBUF : JSON;
  }

  public String contentType() {
    return contentType;
  }

  /** Claims the memory of the parsed request before it parses. */
  public Service.Request read(byte[] body, CallMemory.Claim claim) {
    long objects = 0;
    for (byte each : body) {
      objects += marks.indexOf(each & 0x7f) < 0 ? 0 : 1;
    }
    claim.add(CallMemory.PARSED_BYTES_PER_BYTE * body.length + objects * CallMemory.OBJECT_BYTES);
    try {
      Service.Request request =
          this == JSON
              ? JsonService.MAPPER.readValue(body, Service.Request.class)
              : readProtobuf(body);
      if (request != null) {
        return request;
      }
    } catch (IOException | RuntimeException e) {
      throw malformed();
    }
    throw malformed();
  }

  static RuntimeException malformed() {
    return SqlError.INVALID.exception(
        "This is not a well-formed request of Phoenix's Query Server, in protobuf or JSON.");
  }

  private static Service.Request readProtobuf(byte[] body) throws IOException {
    Service.Request request = TRANSLATION.parseRequest(body);
    if (request instanceof Service.ExecuteRequest execute) {
      return new Service.ExecuteRequest(
          execute.statementHandle,
          ThinParameters.ofProtobuf(
              Requests.ExecuteRequest.parseFrom(
                      Common.WireMessage.parseFrom(body).getWrappedMessage())
                  .getParameterValuesList()),
          execute.maxRowCount);
    }
    if (request instanceof Service.ExecuteBatchRequest batch) {
      return new Service.ExecuteBatchRequest(
          batch.connectionId,
          batch.statementId,
          batch.getProtoUpdateBatches().stream()
              .map(row -> ThinParameters.ofProtobuf(row.getParameterValuesList()))
              .toList());
    }
    return request;
  }

  /** For those whose constructors Avatica keeps to itself. */
  static Service.Response emptyResponse(String name) {
    return JsonService.MAPPER.convertValue(Map.of("response", name), Service.Response.class);
  }

  public byte[] write(Service.Response response) throws IOException {
    return this == JSON
        ? JsonService.MAPPER.writeValueAsBytes(response)
        : TRANSLATION.serializeResponse(response);
  }
}
