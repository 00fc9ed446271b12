package dev.holdfire.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.sun.net.httpserver.HttpServer;
import feign.Feign;
import feign.RequestLine;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.apache.hc.client5.http.async.methods.SimpleRequestBuilder;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.apache.http.client.methods.RequestBuilder;
import org.apache.http.entity.ByteArrayEntity;
import org.apache.http.impl.client.BasicResponseHandler;
import org.apache.http.impl.client.HttpClientBuilder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;

/**
 * What the agent adds to a POST outside any tool. Clients that use sockets get them in memory, so
 * that no system call hides the agent's share. Those that use channels have a loopback server.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 6, time = 2)
@Measurement(iterations = 5, time = 1)
@Fork(value = 2, jvmArgsAppend = "-Dsun.net.httpserver.nodelay=true")
public class HttpClientBenchmark {
  private static final byte[] ORDER = "order=7".getBytes(US_ASCII);

  @Benchmark
  public Object urlConnection(InMemory clients) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) clients.url.openConnection();
    connection.setDoOutput(true);
    connection.getOutputStream().write(ORDER);
    try (InputStream answer = connection.getInputStream()) {
      return answer.readNBytes(connection.getContentLength());
    }
  }

  @Benchmark
  public Object okHttp(InMemory clients) throws IOException {
    Request post = new Request.Builder().url(InMemory.URL).post(RequestBody.create(ORDER)).build();
    try (Response answer = clients.okHttp.newCall(post).execute()) {
      return answer.body().string();
    }
  }

  @Benchmark
  public Object apache4(InMemory clients) throws IOException {
    return clients.apache4.execute(
        RequestBuilder.post(InMemory.URL).setEntity(new ByteArrayEntity(ORDER)).build(),
        new BasicResponseHandler());
  }

  @Benchmark
  public Object apache5(InMemory clients) throws IOException {
    return clients.apache5.execute(
        ClassicRequestBuilder.post(InMemory.URL).setEntity(ORDER, ContentType.TEXT_PLAIN).build(),
        new BasicHttpClientResponseHandler());
  }

  @Benchmark
  public Object feign(InMemory clients) {
    return clients.feign.place(ORDER);
  }

  @Benchmark
  public Object jdkClient(OverLoopback clients) throws IOException, InterruptedException {
    return clients.jdk.send(
        HttpRequest.newBuilder(clients.url).POST(BodyPublishers.ofByteArray(ORDER)).build(),
        BodyHandlers.ofString());
  }

  @Benchmark
  public Object apache5Async(OverLoopback clients) throws InterruptedException, ExecutionException {
    return clients
        .apache5
        .execute(
            SimpleRequestBuilder.post(clients.url).setBody(ORDER, ContentType.TEXT_PLAIN).build(),
            null)
        .get();
  }

  @Benchmark
  public Object reactorNetty(OverLoopback clients) {
    return clients
        .netty
        .post()
        .uri(clients.url)
        .send(ByteBufFlux.fromInbound(Mono.just(ORDER)))
        .responseSingle((head, body) -> body.asString())
        .block();
  }

  public interface Orders {
    @RequestLine("POST")
    String place(byte[] order);
  }

  @State(Scope.Benchmark)
  public static class InMemory {
    /** Nothing is sent there. */
    private static final String URL = "http://127.0.0.1/orders";

    private URL url;
    private OkHttpClient okHttp;
    private org.apache.http.impl.client.CloseableHttpClient apache4;
    private CloseableHttpClient apache5;
    private Orders feign;

    @Setup
    public void start() throws IOException {
      MemorySocket.replaceAll();
      url = URI.create(URL).toURL();
      okHttp = new OkHttpClient();
      apache4 = HttpClientBuilder.create().build();
      apache5 = HttpClients.createDefault();
      feign = Feign.builder().target(Orders.class, URL);
    }

    @TearDown
    public void stop() throws IOException {
      apache4.close();
      apache5.close();
    }
  }

  @State(Scope.Benchmark)
  public static class OverLoopback {
    private final HttpClient jdk =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final CloseableHttpAsyncClient apache5 = HttpAsyncClients.createDefault();
    private final reactor.netty.http.client.HttpClient netty =
        reactor.netty.http.client.HttpClient.create();
    private HttpServer server;
    private URI url;

    @Setup
    public void start() throws IOException {
      server = LocalServer.answering("ok");
      url = URI.create(LocalServer.url(server) + "/orders");
      apache5.start();
    }

    @TearDown
    public void stop() throws IOException {
      apache5.close();
      server.stop(0);
    }
  }
}
