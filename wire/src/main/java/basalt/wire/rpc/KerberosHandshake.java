package basalt.wire.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.Bytes;
import basalt.wire.security.Tls;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.util.AttributeKey;
import java.util.List;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos;
import org.jspecify.annotations.Nullable;

/**
 * Authenticates a client whose preamble asks for Kerberos, and then steps aside. To the {@link
 * Connection} behind it, the client looks like any other, with a {@link #PRINCIPAL}.
 */
final class KerberosHandshake extends ByteToMessageDecoder {
  static final AttributeKey<String> PRINCIPAL = AttributeKey.valueOf("basalt.principal");

  private static final int MAX_TOKEN_BYTES = 256 << 10;
  private static final int SUCCESS = 0;
  private static final int ERROR = 1;

  private final Kerberos kerberos;
  private final PortState endpoint;
  private @Nullable SaslServer sasl;
  private boolean hasToldPrincipal;
  private boolean hasFailed;

  KerberosHandshake(Kerberos kerberos, PortState endpoint) {
    this.kerberos = kerberos;
    this.endpoint = endpoint;
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    try {
      if (hasFailed) {
        in.skipBytes(in.readableBytes());
      } else if (sasl == null && in.readableBytes() >= Preamble.BYTES) {
        readPreamble(context, in);
      } else if (sasl != null && in.readableBytes() >= Integer.BYTES) {
        readToken(context, sasl, in);
      }
    } catch (SaslException e) {
      refuse(context, e.getCause() == null ? e.toString() : e + " " + e.getCause().getMessage());
    }
  }

  private void readPreamble(ChannelHandlerContext context, ByteBuf in) throws SaslException {
    byte[] bytes = new byte[Preamble.BYTES];
    in.getBytes(in.readerIndex(), bytes);
    Bytes preamble = Bytes.wrap(bytes);
    if (preamble.equals(Preamble.OF_KERBEROS)) {
      in.skipBytes(Preamble.BYTES);
      sasl = kerberos.accept(Tls.protects(context.channel()));
    } else if (preamble.equals(Preamble.OF_SECURITY) && !hasToldPrincipal) {
      in.skipBytes(Preamble.BYTES);
      hasToldPrincipal = true;
      ByteBuf reply = context.alloc().buffer();
      Reply.of(
              Connection.NO_CALL,
              RPCProtos.SecurityPreamableResponse.newBuilder()
                  .setServerPrincipal(kerberos.principal())
                  .build())
          .moveTo(reply);
      send(context, reply);
    } else {
      context.pipeline().remove(this);
    }
  }

  private void readToken(ChannelHandlerContext context, SaslServer server, ByteBuf in)
      throws SaslException {
    int length = in.getInt(in.readerIndex());
    if (length < 0 || length > MAX_TOKEN_BYTES) {
      throw new SaslException("A token has the length " + length + ".");
    }
    if (in.readableBytes() < Integer.BYTES + length) {
      return;
    }
    byte[] token = new byte[length];
    in.skipBytes(Integer.BYTES).readBytes(token);
    byte[] challenge = server.evaluateResponse(token);
    if (challenge != null) {
      send(
          context,
          context
              .alloc()
              .buffer()
              .writeInt(SUCCESS)
              .writeInt(challenge.length)
              .writeBytes(challenge));
    }
    if (server.isComplete()) {
      context.channel().attr(PRINCIPAL).set(server.getAuthorizationID());
      context.fireChannelRead(Unpooled.copiedBuffer(Preamble.OF_SIMPLE.array()));
      if (!server.getNegotiatedProperty(Sasl.QOP).equals("auth")) {
        SaslWrapping.addAfter(context, server, endpoint.limits().maxRequestBytes());
      }
      context.pipeline().remove(this);
    }
  }

  private void refuse(ChannelHandlerContext context, String reason) {
    hasFailed = true;
    endpoint.reception().handshakeFailed(context.channel().remoteAddress(), reason);
    ByteBuf reply = context.alloc().buffer().writeInt(ERROR);
    for (String text : List.of(SaslException.class.getName(), reason)) {
      byte[] bytes = text.getBytes(UTF_8);
      reply.writeInt(bytes.length).writeBytes(bytes);
    }
    context.writeAndFlush(reply).addListener(ChannelFutureListener.CLOSE);
  }

  private static void send(ChannelHandlerContext context, ByteBuf reply) {
    context.writeAndFlush(reply).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
  }
}
