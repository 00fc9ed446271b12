package dev.holdfire.agent.gateway.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.holdfire.agent.gateway.wire.Failure;
import dev.holdfire.agent.gateway.wire.Failure.Kind;
import dev.holdfire.agent.gateway.wire.Head;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Lines;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.Receiver;
import dev.holdfire.agent.gateway.wire.Server;
import dev.holdfire.agent.gateway.wire.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import okhttp3.Call;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/** A server at a URL. Each message is one HTTP request, with the headers that it is given. */
public final class UrlServer implements Server {
  private static final int MAX_OPEN = 2_000;
  private static final Duration FOR_A_PLACE = Duration.ofSeconds(5);
  private static final int MAX_REDIRECTS = 5;
  private static final int MAX_ERROR_BYTES = 1_000_000;

  private final HttpUrl url;
  private final Headers own;
  private final OkHttpClient client;
  private final Semaphore places = new Semaphore(MAX_OPEN);

  /**
   * @param own the headers of every request, which replace the host's
   * @throws IllegalArgumentException if the URL is not one for HTTP
   */
  public UrlServer(String url, Headers own) {
    HttpUrl parsed = HttpUrl.parse(url);
    if (parsed == null) {
      throw new IllegalArgumentException("give an http or https URL, as in https://host/mcp");
    }
    String basic =
        parsed.username().isEmpty()
            ? null
            : Credentials.basic(parsed.username(), parsed.password(), UTF_8);
    this.url = parsed;
    this.own = own.over(Headers.NONE.with("Authorization", basic));
    this.client = Connections.client(parsed.isHttps());
  }

  public String path() {
    return url.encodedPath();
  }

  @Override
  public Runnable send(Message message, Headers headers, Receiver receiver) {
    return begin(new Exchange("POST", message.json().toBytes(), headers, receiver));
  }

  /** A request with no message: a GET for a stream, or the DELETE that ends a session. */
  public Runnable open(String method, Headers headers, Receiver receiver) {
    return begin(new Exchange(method, null, headers, receiver));
  }

  @Override
  public boolean hasStreams() {
    return true;
  }

  private Runnable begin(Exchange exchange) {
    try {
      if (places.tryAcquire(FOR_A_PLACE.toMillis(), MILLISECONDS)) {
        Threads.run(exchange::run);
        return exchange::close;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    exchange.receiver.ended(Failure.of(Kind.NEVER_SENT, MAX_OPEN + " requests are open already"));
    return NO_STREAM;
  }

  /** One request and its response, on a thread of its own. */
  private final class Exchange {
    private final String method;
    private final byte @Nullable [] body;
    private final Headers headers;
    private final Receiver receiver;
    private final Connections.Progress progress = new Connections.Progress();
    private @Nullable Call call;
    private boolean isClosed;

    Exchange(String method, byte @Nullable [] body, Headers headers, Receiver receiver) {
      this.method = method;
      this.body = body;
      this.headers = own.over(headers);
      this.receiver = receiver;
    }

    void run() {
      Failure failure = Failure.lost("Holdfire had an internal fault");
      try (Response response = follow()) {
        failure = read(response);
      } catch (IOException | IllegalArgumentException fault) {
        // The fault's own text may quote the URL or a header.
        String type = fault.getClass().getSimpleName();
        failure =
            !progress.mayHaveLeft
                ? Failure.of(Kind.NEVER_SENT, "the server cannot be reached (" + type + ")")
                : Failure.lost(
                    fault instanceof Lines.TooLarge
                        ? "the answer " + Message.TOO_LARGE
                        : "the connection to the server broke (" + type + ")");
      } finally {
        places.release();
        receiver.ended(failure);
      }
    }

    synchronized void close() {
      isClosed = true;
      if (call != null) {
        call.cancel();
      }
    }

    /**
     * Follows only a redirect that asks for the same request, and keeps credentials at their host.
     */
    private Response follow() throws IOException {
      HttpUrl target = url;
      for (int redirects = 0; ; redirects++) {
        Response response = execute(target);
        String location = isRedirect(response.code()) ? response.header("Location") : null;
        HttpUrl next = location == null ? null : target.resolve(location);
        if (next == null || redirects == MAX_REDIRECTS || !isSameOrigin(next)) {
          return response;
        }
        response.close();
        progress.mayHaveLeft = false;
        target = next;
      }
    }

    private Response execute(HttpUrl target) throws IOException {
      okhttp3.Headers.Builder sent = new okhttp3.Headers.Builder();
      headers.all().forEach(header -> sent.addUnsafeNonAscii(header.getKey(), header.getValue()));
      Request request =
          new Request.Builder()
              .url(target)
              .headers(sent.build())
              .method(method, body == null ? null : new SentOnce(body))
              .tag(Connections.Progress.class, progress)
              .build();
      while (true) {
        try {
          return newCall(request).execute();
        } catch (Connections.Stale unused) {
          // Each such try takes one connection out of the pool, and a new one is never stale.
        }
      }
    }

    private synchronized Call newCall(Request request) {
      call = client.newCall(request);
      if (isClosed) {
        call.cancel();
      }
      return call;
    }

    private @Nullable Failure read(Response response) throws IOException {
      okhttp3.Headers given = response.headers();
      Head head =
          new Head(
              response.code(),
              Headers.endToEnd(
                  IntStream.range(0, given.size())
                      .mapToObj(i -> Map.entry(given.name(i), given.value(i)))));
      InputStream in = response.body().byteStream();
      if (!response.isSuccessful()) {
        int status = head.status();
        boolean isTurnedAway = isRedirect(status) || (status / 100 == 4 && status != 408);
        return new Failure(
            isTurnedAway ? Kind.TURNED_AWAY : Kind.LOST,
            "the server answered with HTTP status " + status,
            head,
            in.readNBytes(MAX_ERROR_BYTES));
      }
      if (head.headers().announceEvents()) {
        receiver.head(head);
        Events.read(in, receiver);
        return null;
      }
      byte[] bytes = in.readNBytes(Message.MAX_BYTES + 1);
      if (bytes.length > Message.MAX_BYTES) {
        return Failure.lost("the answer " + Message.TOO_LARGE);
      }
      Message message = Message.parse(bytes);
      if (bytes.length > 0 && (message == null || !message.isProtocol())) {
        return new Failure(Kind.LOST, "the server's answer is not JSON-RPC", head, bytes);
      }
      receiver.head(head);
      if (message != null) {
        receiver.message(message);
      }
      return null;
    }

    private boolean isSameOrigin(HttpUrl other) {
      return other.scheme().equals(url.scheme())
          && other.host().equals(url.host())
          && other.port() == url.port();
    }
  }

  private static boolean isRedirect(int status) {
    return status == 307 || status == 308;
  }

  /** OkHttp sends any other body again after some statuses, whatever its settings say. */
  private static final class SentOnce extends RequestBody {
    private final byte[] bytes;

    SentOnce(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public @Nullable MediaType contentType() {
      return null;
    }

    @Override
    public long contentLength() {
      return bytes.length;
    }

    @Override
    public boolean isOneShot() {
      return true;
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
      sink.write(bytes);
    }
  }
}
