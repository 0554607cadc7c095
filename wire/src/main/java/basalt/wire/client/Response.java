package basalt.wire.client;

import basalt.wire.CellBlockReader;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;

/** A reply's message, and its cell block. */
public record Response<M extends Message>(M message, CellBlockReader cells) {}
