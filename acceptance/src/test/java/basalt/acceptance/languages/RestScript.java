package basalt.acceptance.languages;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The requests of HBase's reference guide, and more, in order. */
record RestScript(Side side) {
  private static final String VALUE_IS_A =
      "'op':'EQUAL','comparator':{'type':'BinaryComparator','value':<a1>}";
  private static final List<String> FILTERS =
      List.of(
          "{'type':'PrefixFilter','value':<r>}",
          "{'type':'InclusiveStopFilter','value':<r2>}",
          "{'type':'PageFilter','value':'2'}",
          "{'type':'RandomRowFilter','chance':1.5}",
          "{'type':'KeyOnlyFilter'}",
          "{'type':'FirstKeyOnlyFilter'}",
          "{'type':'ColumnCountGetFilter','limit':9}",
          "{'type':'ColumnPaginationFilter','limit':1,'offset':1}",
          "{'type':'ColumnPrefixFilter','value':<b>}",
          "{'type':'MultipleColumnPrefixFilter','prefixes':[<a>,<c>]}",
          "{'type':'ColumnRangeFilter','minColumn':<a>,'minColumnInclusive':false,'maxColumn':<c>,'maxColumnInclusive':true}",
          "{'type':'TimestampsFilter','timestamps':[10,30]}",
          "{'type':'ValueFilter'," + VALUE_IS_A + "}",
          "{'type':'RowFilter','op':'NOT_EQUAL','comparator':{'type':'RegexStringComparator','value':'^r[12]'}}",
          "{'type':'FamilyFilter','op':'GREATER','comparator':{'type':'BinaryPrefixComparator','value':<f>}}",
          "{'type':'QualifierFilter','op':'EQUAL','comparator':{'type':'SubstringComparator','value':'B'}}",
          "{'type':'QualifierFilter','op':'EQUAL','comparator':{'type':'BitComparator','value':<\u0001>,'op':'AND'}}",
          "{'type':'SingleColumnValueFilter','family':<f>,'qualifier':<a>,'latestVersion':false,'ifMissing':true,"
              + VALUE_IS_A
              + "}",
          "{'type':'SingleColumnValueExcludeFilter','family':<f>,'qualifier':<b>,'op':'NOT_EQUAL','comparator':{'type':'NullComparator'}}",
          "{'type':'DependentColumnFilter','family':<f>,'qualifier':<a>,'dropDependentColumn':false,"
              + VALUE_IS_A
              + "}",
          "{'type':'MultiRowRangeFilter','ranges':[{'startRow':<r1>,'startRowInclusive':false,'stopRow':<r3>,'stopRowInclusive':true}]}",
          "{'type':'FuzzyRowFilter','fuzzyKeys':[{'key':<?2>,'mask':<\u0001\u0000>}]}",
          "{'type':'SkipFilter','filters':[{'type':'ColumnPrefixFilter','value':<a>}]}",
          "{'type':'WhileMatchFilter','filters':[{'type':'RowFilter','op':'LESS','comparator':{'type':'BinaryComparator','value':<r3>}}]}",
          "{'type':'FilterList','op':'MUST_PASS_ONE','filters':[{'type':'PrefixFilter','value':<s>},{'type':'ValueFilter',"
              + VALUE_IS_A
              + "}]}",
          "{'type':'NoSuchFilter'}");

  void run() throws Exception {
    schemas();
    fill();
    reads();
    scanners();
    checkedWrites();
    deletes();
  }

  private void schemas() throws Exception {
    side.get("/users/exists");
    side.get("/users/schema");
    side.rest(
        "PUT",
        "/users/schema",
        "{'name':'users','owner':'ada','ColumnSchema':[{'name':'f','VERSIONS':'3','BLOCKSIZE':'8192'}]}");
    side.rest(
        "POST",
        "/users/schema",
        "{'name':'users','ColumnSchema':[{'name':'g','TTL':2000000000,'BLOCKSIZE':'8192','IN_MEMORY':'true'}]}");
    side.get("/users/exists");
    // HBase adds options that name its own classes.
    side.note(
        side.send("GET", "/users/schema", "")
            .body()
            .replaceAll("\"(hbase\\.[^\"]*|INDEX_BLOCK_ENCODING)\":\"\\w*\"", "")
            .transform(
                body ->
                    Pattern.compile("\"\\w+\":\"\\w*\"")
                        .matcher(body)
                        .results()
                        .map(MatchResult::group)
                        .sorted()
                        .toList()
                        .toString()));
    side.note(
        side.send("GET", "/users/regions", "")
            .body()
            .replaceAll("\"(id|location)\":[^,}]*|users,[^\"]*", "")
            .transform(body -> Stream.of(body.split("[^\\w\"]+")).sorted().toList().toString()));
    side.note(side.send("GET", "/version/cluster", "").body().replace("-hadoop3", ""));
    side.rest("POST", "/namespaces/shop", "{'properties':{'team':'a'}}");
    side.rest("POST", "/namespaces/shop", "{}");
    side.get("/namespaces/shop");
    side.get("/namespaces/default");
    side.get("/namespaces");
    side.get("/namespaces/default/tables");
    side.get("/");
    side.rest("DELETE", "/namespaces/shop", "");
    side.rest("DELETE", "/namespaces/shop", "");
  }

  private static String cell(String column, long timestamp, String value) {
    return "{'column':<%s>,'timestamp':%d,'$':<%s>}".formatted(column, timestamp, value);
  }

  private static String row(String key, String... cells) {
    return "{'key':<%s>,'Cell':[%s]}".formatted(key, String.join(",", cells));
  }

  private void put(String path, String... rows) throws Exception {
    side.rest("PUT", path, "{'Row':[" + String.join(",", rows) + "]}");
  }

  private void fill() throws Exception {
    put(
        "/users/fakerow",
        row(
            "r1",
            cell("f:a", 10, "a1"),
            cell("f:a", 20, "a2"),
            cell("f:a", 30, "a3"),
            cell("f:b", 10, "b"),
            cell("g:c", 20, "c")),
        row("r2", cell("f:a", 10, "a1"), cell("f:", 10, "")),
        row("r3", cell("f:b", 30, "b")),
        row("s/ ,\u00ff\u0000", cell("f:a", 10, "\u00fe")));
    put("/users/from%2Fpath+1/f:a", "{'Cell':[{'$':<v>}]}");
    put("/users/r1", row("r1", cell("none:a", 1, "")));
    put("/users/r1", row("r1", cell("f", 1, "")));
    put("/nobody/r1", row("r1", cell("f:a", 1, "")));
    side.rest(
        "PUT", "/users/raw/f:a", "plain bytes", "Content-Type", Side.BINARY, "X-Timestamp", "44");
    side.rest(
        "POST",
        "/users/x/f:x",
        "by header",
        "Content-Type",
        Side.BINARY,
        "X-Row",
        "raw",
        "X-Column",
        "g:h");
  }

  private void reads() throws Exception {
    for (String path :
        List.of(
            "r1",
            "r1/",
            "r1?v=2",
            "r1/f",
            "r1/f:a,g",
            "r1/f:a/30?v=9",
            "r1/f:a/20,31?v=9",
            "r1/f:z",
            "r1/none",
            "r2/f:",
            "none",
            "raw",
            "from%2Fpath%201",
            "r1,r3",
            "r1,r1",
            "r1,r3/f:b",
            "r*/f:a",
            "z*/f:a",
            "cy8gLP8A?e=b64",
            "cjE/Zjph?e=base64",
            "multiget?row=r3&row=none&row=r1&v=2",
            "multiget?row=none",
            "multiget/f:a,g?row=r1&row=r2",
            "multiget?row=r1/f:b",
            "multiget?row=cy8gLP8A&e=b64",
            "multiget?row=r1&filter=ColumnPrefixFilter('b')",
            "*",
            "r*",
            "z*",
            "*?limit=2",
            "*?startrow=r2&endrow=s",
            "*?column=f:a&column=g&maxversions=2",
            "*?starttime=15&endtime=31&maxversions=3",
            "r*?batchsize=1&limit=2",
            "*?reversed=true&startrow=r2",
            "*?filter=ValueFilter(%3D,'substring:a')",
            "*?filter_b64=S2V5T25seUZpbHRlcigp")) {
      side.get("/users/" + path);
    }
    side.get("/users/cy8gLP8A", "Encoding", "b64");
    for (String path : List.of("raw/f:a", "r1/f:a/30", "r1", "r1/f:a,f:b", "none/f:a")) {
      side.get("/users/" + path, "Accept", Side.BINARY);
    }
  }

  private void scanners() throws Exception {
    scan("{'batch':3}", "");
    scan("{}", "?n=2");
    scan("{'batch':1,'maxVersions':1}", "?c=4");
    scan(
        "{'startRow':<r1>,'endRow':<r3>,'column':[<f:a>,<g>],'startTime':10,'endTime':21,'caching':1,'cacheBlocks':false}",
        "");
    scan("{'startRow':<r2>,'endRow':<raw>}", "", "Accept", Side.BINARY);
    for (String filter : FILTERS) {
      scan("{'filter':'" + Side.json(filter).replace("\"", "\\\"") + "'}", "");
    }
  }

  private void scan(String body, String query, String... headers) throws Exception {
    for (String scanner :
        side.rest("PUT", "/users/scanner", body).headers().allValues("Location")) {
      HttpResponse<String> page;
      do {
        page = side.get(scanner + query, headers);
      } while (page.statusCode() == 200);
      side.rest("DELETE", scanner, "");
      side.get(scanner);
    }
  }

  private void checkedWrites() throws Exception {
    put("/users/c?check=put", row("c", cell("f:a", 1, "first"), cell("f:a", 1, "")));
    put("/users/c?check=put", row("c", cell("f:a", 2, "lost"), cell("f:a", 1, "other")));
    put(
        "/users/c?check=put",
        row(
            "c",
            cell("f:a", 3, "second"),
            cell("f:b", 3, "too"),
            cell("f:c", 3, "stays"),
            cell("f:a", 1, "first")));
    put("/users/c?check=put", row("c", cell("f:a", 4, "alone")));
    put("/users/c?check=nonsense", row("c", cell("f:a", 4, "x")));
    side.get("/users/c?v=3");
    put("/users/c?check=delete", row("c", cell("f:a", 1, "first")));
    put("/users/c?check=delete", row("c", cell("f:a", 3, ""), cell("f:b", 1, "too")));
    put("/users/c?check=delete", row("c", cell("f:b", 1, "too")));
    side.get("/users/c?v=3");
    put("/users/n?check=increment", "{'Cell':[{'column':<f:n>,'$':<7>}]}");
    put("/users/n?check=increment", "{'Cell':[{'column':<f:n>,'$':<-2>}]}");
    put("/users/n?check=append", "{'Cell':[{'column':<f:s>,'$':<ab>}]}");
    put("/users/n?check=append&rr=true", "{'Cell':[{'column':<f:s>,'$':<cd>}]}");
    side.get("/users/n");
  }

  private void deletes() throws Exception {
    for (String path : List.of("r1/f:a/20", "r1/g", "r1/f:b,f:z", "r1", "none", "r1/none")) {
      side.rest("DELETE", "/users/" + path, "");
      side.get("/users/r1?v=3");
    }
    side.rest("DELETE", "/users/schema", "");
    side.rest("DELETE", "/users/schema", "");
    side.get("/");
  }
}
