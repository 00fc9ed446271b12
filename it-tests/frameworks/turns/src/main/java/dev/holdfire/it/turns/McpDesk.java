package dev.holdfire.it.turns;

import dev.holdfire.it.harness.Received;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An MCP server over HTTP that counts its calls. The title of a call says how it is answered. */
public final class McpDesk implements AutoCloseable {
  public static final String DROPPED = " dropped";
  public static final String UNANSWERED = " unanswered";
  public static final String INVALID = " invalid";

  /** The first call with such a title is refused as a guarded server would, while it is running. */
  public static final String BUSY = " busy";

  public static final String KEY = "dev.holdfire/key";
  public static final String INVOCATION = "dev.holdfire/invocation";
  public static final String KNOWING_ITS_ERRORS = "tool.write.not-applied-when=^bad.t";

  private static final Pattern ID = Pattern.compile("\"id\":(\"[^\"]*\"|\\d+)");
  private static final Pattern VERSION = Pattern.compile("\"protocolVersion\":(\"[^\"]*\")");
  private static final Pattern FIRST = Pattern.compile("[^\"]* first (-?\\d+)");
  private static final String TOOLS =
      String.join(
          ",",
          tool("write", "'readOnlyHint':false"),
          tool("read", "'readOnlyHint':true"),
          tool("pay", "'idempotentHint':true"),
          tool("append", "'destructiveHint':false"),
          tool("send", "'idempotentHint':false"),
          tool("plain", ""));

  private final ScriptedServer server = new ScriptedServer();
  private final Set<String> answeredOnce = ConcurrentHashMap.newKeySet();

  public McpDesk() {
    server.always(this::reply);
  }

  /** Ends a title whose first call gets this HTTP status, or this JSON-RPC error if negative. */
  public static String firstAnswered(int code) {
    return " first " + code;
  }

  public String url() {
    return server.url("/mcp");
  }

  public long calls() {
    return server.requests().stream()
        .filter(request -> request.body().contains("tools/call"))
        .count();
  }

  /** This entry of each call's {@code _meta}, or null where it has none. */
  public List<String> meta(String name) {
    Pattern entry = Pattern.compile("\"" + name + "\":\"([^\"]*)\"");
    return server.requests().stream()
        .filter(request -> request.body().contains("tools/call"))
        .map(request -> entry.matcher(request.body()))
        .map(found -> found.find() ? found.group(1) : null)
        .toList();
  }

  private Reply reply(Received request) {
    String body = request.body();
    Matcher id = ID.matcher(body);
    Matcher version = VERSION.matcher(body);
    if (!request.method().equals("POST") || !id.find()) {
      return Reply.status(request.method().equals("GET") ? 405 : 202);
    }
    if (body.contains(DROPPED) || body.contains(UNANSWERED)) {
      return body.contains(DROPPED) ? Reply.DROP : Reply.SILENCE;
    }
    if (body.contains(BUSY) && answeredOnce.add(BUSY)) {
      return message(
          id.group(1),
          "'result':{'resultType':'complete','content':[{'type':'text','text':'busy'}],"
              + "'isError':true,'_meta':{'dev.holdfire/refusal':'running'}}");
    }
    Matcher first = FIRST.matcher(body);
    if (first.find() && answeredOnce.add(first.group())) {
      int code = Integer.parseInt(first.group(1));
      return code > 0
          ? Reply.status(code)
          : message(id.group(1), "'error':{'code':" + code + ",'message':'No'}");
    }
    String result;
    if (version.find()) {
      result =
          "'protocolVersion':"
              + version.group(1)
              + ",'capabilities':{'tools':{}},'serverInfo':{'name':'desk','version':'1'}";
    } else if (body.contains("tools/list")) {
      result = "'ttlMs':0,'cacheScope':'private','tools':[" + TOOLS + "]";
    } else {
      result =
          "'content':[{'type':'text','text':'"
              + (body.contains(INVALID) ? "bad title'}],'isError':true" : "accepted'}]");
    }
    return message(id.group(1), "'result':{'resultType':'complete'," + result + "}");
  }

  private static Reply message(String id, String members) {
    return Reply.OK
        .header("Content-Type", "application/json")
        .body(("{'jsonrpc':'2.0','id':" + id + "," + members + "}").replace('\'', '"'));
  }

  private static String tool(String name, String hints) {
    return "{'name':'"
        + name
        + "','description':'d','inputSchema':{'type':'object','properties':{'title':{'type':'string'}}},'annotations':{"
        + hints
        + "}}";
  }

  @Override
  public void close() {
    server.close();
  }
}
