package dev.holdfire.it.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The end of a pair of streams at which a test plays a host or a server. */
final class Pipe {
  static final ObjectMapper JSON = new ObjectMapper();
  private static final String END = "";

  private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();
  private final OutputStream out;

  Pipe(InputStream in, OutputStream out) {
    this.out = out;
    Thread reader =
        new Thread(
            () -> {
              try {
                new BufferedReader(new InputStreamReader(in, UTF_8)).lines().forEach(lines::add);
              } catch (UncheckedIOException closed) {
                // It is the same as the end.
              }
              lines.add(END);
            });
    reader.setDaemon(true);
    reader.start();
  }

  /** With single quotes for double ones. */
  void send(String line) throws IOException {
    out.write((line.replace('\'', '"') + "\n").getBytes(UTF_8));
    out.flush();
  }

  void request(int id, String method, String params) throws IOException {
    send("{'jsonrpc':'2.0','id':" + id + ",'method':'" + method + "','params':" + params + "}");
  }

  void call(int id, String tool) throws IOException {
    request(id, "tools/call", "{'name':'" + tool + "','arguments':{'title':'Broken'}}");
  }

  void answer(JsonNode request, String result) throws IOException {
    send("{'result':" + result + ",'jsonrpc':'2.0','id':" + request.get("id") + "}");
  }

  void answerWithText(JsonNode request, String text) throws IOException {
    answer(request, "{'content':[{'type':'text','text':'" + text + "'}]}");
  }

  /** Empty at the end of the stream. */
  String nextLine() throws InterruptedException {
    return requireNonNull(lines.poll(60, SECONDS), "nothing came");
  }

  JsonNode next() throws IOException, InterruptedException {
    return JSON.readTree(nextLine());
  }

  /** For a server, which first answers any request for its list of tools. */
  JsonNode nextCall() throws IOException, InterruptedException {
    JsonNode request = next();
    if (!request.path("method").asText().equals("tools/list")) {
      return request;
    }
    answer(
        request,
        "{'tools':[{'name':'create','annotations':{'readOnlyHint':false}},{'name':'find','annotations':{'readOnlyHint':true}}]}");
    return next();
  }

  String nextText() throws IOException, InterruptedException {
    JsonNode answer = next();
    return answer.at(answer.has("error") ? "/error/message" : "/result/content/0/text").asText();
  }

  void close() throws IOException {
    out.close();
  }
}
