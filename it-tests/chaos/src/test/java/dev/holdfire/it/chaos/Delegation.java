package dev.holdfire.it.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.holdfire.Holdfire;
import dev.holdfire.HoldfireException;
import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Collector;
import java.io.IOException;
import java.net.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/**
 * Both sides of a call between services. Each attempt goes to the next JVM, whose handler knows
 * nothing of keys or requests, and may lose its answer.
 */
final class Delegation {
  private static final double LOST_ANSWERS = 0.2;

  private final long seed;
  private final Tools tools;
  private final Path peers;
  private final Set<String> answeredBefore = ConcurrentHashMap.newKeySet();
  private final OkHttpClient http = new OkHttpClient.Builder().proxy(Proxy.NO_PROXY).build();
  private boolean isListening;

  Delegation(long seed, Tools tools, Path peers) {
    this.seed = seed;
    this.tools = tools;
    this.peers = peers;
  }

  void listen() throws IOException {
    if (isListening) {
      return;
    }
    isListening = true;
    HttpServer server = HttpServer.create(Collector.loopback(), 0);
    server.createContext("/", this::serve);
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
    Path port = Files.createTempFile("port", null);
    Files.writeString(port, Integer.toString(server.getAddress().getPort()));
    Files.move(
        port, peers.resolve("" + ProcessHandle.current().pid()), StandardCopyOption.ATOMIC_MOVE);
  }

  @Mutating(name = "delegate", idempotent = true)
  String delegate(@IdempotencyKey String key, @Incidental Job job) throws IOException {
    String call = job.call(1);
    RequestBody body = RequestBody.create(Integer.toString(job.number()).getBytes(UTF_8));
    try (Response response =
        http.newCall(new Request.Builder().url(nextPeer(job)).post(body).build()).execute()) {
      String answer = response.body().string();
      if (!response.isSuccessful()) {
        throw new IllegalStateException("the worker answered " + answer);
      } else if (!answer.equals(Tools.RECEIPT + call)) {
        throw new IllegalStateException("a wrong answer: " + answer);
      }
      return answer;
    } catch (IOException lost) {
      tools.timedOut.add(call);
      throw lost;
    }
  }

  private String nextPeer(Job job) throws IOException {
    try (Stream<Path> listed = Files.list(peers)) {
      List<Path> all = listed.sorted().toList();
      Path peer = all.get((job.number() / 2 + Invocation.current().attempt()) % all.size());
      return "http://127.0.0.1:" + Files.readString(peer) + "/subtasks";
    }
  }

  private void serve(HttpExchange exchange) throws IOException {
    Job job =
        new Job(
            seed,
            Integer.parseInt(new String(exchange.getRequestBody().readAllBytes(), UTF_8)),
            true);
    String call = job.call(1);
    int status = 200;
    String answer;
    try (var unusedScope = Holdfire.scope(job.tenant())) {
      answer = tools.remind(job.subject(), call);
    } catch (HoldfireException refusal) {
      throw refusal;
    } catch (RuntimeException error) {
      status = 500;
      answer = error.toString();
    }
    // The caller has to learn of a timeout here, which the service's log does not show.
    boolean isLost =
        (status != 200 && tools.timedOut.contains(call))
            || (answeredBefore.add(call)
                && Job.dice(seed, "lose " + call).nextDouble() < LOST_ANSWERS);
    try (exchange) {
      if (!isLost) {
        byte[] bytes = answer.getBytes(UTF_8);
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
      }
    }
  }
}
