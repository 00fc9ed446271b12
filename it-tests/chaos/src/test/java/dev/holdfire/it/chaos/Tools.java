package dev.holdfire.it.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.NotAppliedException;
import dev.holdfire.Outcome;
import dev.holdfire.ProbeResult;
import dev.langchain4j.agent.tool.Tool;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.Proxy;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** The application's writes, over OkHttp with its default retries. */
final class Tools {
  static final String RECEIPT = "receipt ";
  static final String REJECTION = "the service rejected it";

  /** The calls whose request timed out here, which the service cannot know. */
  final Set<String> timedOut = ConcurrentHashMap.newKeySet();

  private final Set<String> refused = ConcurrentHashMap.newKeySet();
  private final long seed;
  private final Addresses addresses;
  private final OkHttpClient http =
      new OkHttpClient.Builder()
          .proxy(Proxy.NO_PROXY)
          .readTimeout(Service.CLIENT_TIMEOUT)
          .connectionPool(new ConnectionPool(Worker.THREADS, 5, TimeUnit.MINUTES))
          .build();

  Tools(long seed, Addresses addresses) {
    this.seed = seed;
    this.addresses = addresses;
  }

  @Mutating(name = "ticket")
  String ticket(String subject, @Incidental String call) {
    return write(call);
  }

  @Mutating(name = "remind", probe = "findReminder")
  String remind(String subject, @Incidental String call) {
    return write(call);
  }

  ProbeResult findReminder(String subject, String call) {
    return find(call);
  }

  @Mutating(name = "charge", probe = "findCharge")
  String charge(@IdempotencyKey String key, long cents, @Incidental String call) {
    return write(call);
  }

  ProbeResult findCharge(String key, long cents, String call) {
    return find(call);
  }

  @Mutating(name = "refund", idempotent = true)
  String refund(@IdempotencyKey String key, @Incidental String call) {
    return write(call);
  }

  @Tool("Opens a support case")
  @Mutating(name = "openCase")
  public String openCase(String summary, @Incidental String call) {
    return write(call);
  }

  @Mutating(name = "import")
  void importAll(String subject, @Incidental String call, @Incidental List<String> records) {
    int written = post(call, records);
    for (int i = 0; i < records.size(); i++) {
      Invocation.current()
          .item(records.get(i), i < written ? Outcome.APPLIED : Outcome.NOT_APPLIED);
    }
    if (written < records.size()) {
      throw new NotAppliedException("some records were not written");
    }
  }

  /** Whether the next sending of a request or mail goes to the closed port. */
  boolean isRefused(String step) {
    return Fault.refusesFirstConnection(seed, step) && refused.add(step);
  }

  String write(String call) {
    post(call, List.of(call));
    return RECEIPT + call;
  }

  /** Returns how many of the records were written. */
  private int post(String call, List<String> records) {
    Request request =
        new Request.Builder()
            .url(url(isRefused(call) ? addresses.closedPort() : addresses.httpPort(), call))
            .header("Sent", Instant.now().toString())
            .post(RequestBody.create(String.join(" ", records).getBytes(UTF_8)))
            .build();
    try (Response response = http.newCall(request).execute()) {
      if (response.code() == Service.REJECTED || response.code() == Service.THROTTLED) {
        throw new IllegalStateException(REJECTION);
      } else if (!response.isSuccessful()) {
        throw new IllegalStateException("the service answered " + response.code());
      }
      return Integer.parseInt(response.body().string());
    } catch (ConnectException e) {
      throw new UncheckedIOException(REJECTION, e);
    } catch (IOException e) {
      if (e instanceof InterruptedIOException) {
        timedOut.add(call);
      }
      throw new UncheckedIOException(e);
    }
  }

  private static String url(int port, String call) {
    return "http://127.0.0.1:" + port + "/" + call;
  }

  private ProbeResult find(String call) {
    try (Response response =
        http.newCall(new Request.Builder().url(url(addresses.httpPort(), call)).build())
            .execute()) {
      return response.code() == Service.ABSENT
          ? ProbeResult.notApplied()
          : ProbeResult.applied(RECEIPT + call);
    } catch (IOException e) {
      return ProbeResult.unknown();
    }
  }
}
