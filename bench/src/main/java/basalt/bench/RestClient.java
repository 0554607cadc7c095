package basalt.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hbase.thirdparty.com.google.gson.JsonArray;
import org.apache.hbase.thirdparty.com.google.gson.JsonElement;
import org.apache.hbase.thirdparty.com.google.gson.JsonObject;
import org.apache.hbase.thirdparty.com.google.gson.JsonParser;

/** Speaks JSON over the JDK's kept-alive connections. Keys must need no escaping in a URL. */
record RestClient(String tableUrl) implements GatewayClient {
  private static final String JSON = "application/json";

  @Override
  public Result get(byte[] row) throws IOException {
    return read(new String(row, UTF_8)).get(0);
  }

  @Override
  public void put(Put put) throws IOException {
    JsonArray cells = new JsonArray();
    for (Cell cell : put.getFamilyCellMap().firstEntry().getValue()) {
      JsonObject one = new JsonObject();
      one.addProperty("column", encode(GatewayClient.columnOf(cell)));
      one.addProperty("$", encode(CellUtil.cloneValue(cell)));
      cells.add(one);
    }
    String body = "{\"Row\":[{\"key\":\"" + encode(put.getRow()) + "\",\"Cell\":" + cells + "}]}";
    HttpURLConnection call = open(new String(put.getRow(), UTF_8));
    call.setRequestMethod("PUT");
    call.setRequestProperty("Content-Type", JSON);
    call.setDoOutput(true);
    call.getOutputStream().write(body.getBytes(UTF_8));
    answerOf(call);
  }

  @Override
  public List<Result> scan(byte[] start, int rows) throws IOException {
    return read("*?startrow=" + new String(start, UTF_8) + "&limit=" + rows);
  }

  private List<Result> read(String path) throws IOException {
    List<Result> rows = new ArrayList<>();
    for (JsonElement row :
        JsonParser.parseString(answerOf(open(path))).getAsJsonObject().getAsJsonArray("Row")) {
      byte[] key = decode(row, "key");
      List<Cell> cells = new ArrayList<>();
      for (JsonElement cell : row.getAsJsonObject().getAsJsonArray("Cell")) {
        cells.add(GatewayClient.cellOf(key, decode(cell, "column"), decode(cell, "$")));
      }
      rows.add(Result.create(cells));
    }
    return rows;
  }

  private HttpURLConnection open(String path) throws IOException {
    HttpURLConnection call =
        (HttpURLConnection) URI.create(tableUrl + "/" + path).toURL().openConnection();
    call.setRequestProperty("Accept", JSON);
    return call;
  }

  private static String answerOf(HttpURLConnection call) throws IOException {
    Meter.check(call.getResponseCode() == HttpURLConnection.HTTP_OK, "a request failed");
    try (InputStream body = call.getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  private static String encode(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static byte[] decode(JsonElement object, String field) {
    return Base64.getDecoder().decode(object.getAsJsonObject().get(field).getAsString());
  }
}
