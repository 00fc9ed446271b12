package dev.holdfire.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.sun.net.httpserver.HttpServer;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.protocol.ProtocolVersion;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.TimeUnit;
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
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** What the agent adds to a service client's call outside any tool, against a local far side. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 8, time = 2)
@Measurement(iterations = 5, time = 2)
@Fork(
    value = 2,
    jvmArgsAppend = {"-Dsun.net.httpserver.nodelay=true", "-Daws.disableEc2Metadata=true"})
public class ServiceClientBenchmark {
  @Benchmark
  public Object aws(OverHttp clients) {
    return clients.dynamo.putItem(request -> request.tableName("tickets"));
  }

  @Benchmark
  public Object openAi(OverHttp clients) {
    return clients.openAi.batches().cancel("batch");
  }

  @Benchmark
  public Object grpc(Grpc grpc) {
    return ClientCalls.blockingUnaryCall(
        grpc.channel, Grpc.CREATE, CallOptions.DEFAULT, InputStream.nullInputStream());
  }

  @Benchmark
  public Object lettuce(Redis redis) {
    return redis.commands.set("key", "value");
  }

  @State(Scope.Benchmark)
  public static class OverHttp {
    private HttpServer server;
    private DynamoDbClient dynamo;
    private OpenAIClient openAi;

    @Setup
    public void start() throws IOException {
      server = LocalServer.answering("{}");
      String url = LocalServer.url(server);
      openAi = OpenAIOkHttpClient.builder().apiKey("none").baseUrl(url).build();
      dynamo =
          DynamoDbClient.builder()
              .endpointOverride(URI.create(url))
              .region(Region.EU_WEST_1)
              .credentialsProvider(
                  StaticCredentialsProvider.create(AwsBasicCredentials.create("none", "none")))
              .httpClientBuilder(UrlConnectionHttpClient.builder())
              .build();
    }

    @TearDown
    public void stop() {
      dynamo.close();
      openAi.close();
      server.stop(0);
    }
  }

  /** In process and on one thread, so that no network hides the agent's share. */
  @State(Scope.Benchmark)
  public static class Grpc {
    private static final MethodDescriptor<InputStream, InputStream> CREATE =
        MethodDescriptor.newBuilder(new AsIs(), new AsIs())
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName("Tickets/Create")
            .build();

    private Server server;
    private ManagedChannel channel;

    @Setup
    public void start() throws IOException {
      ServerServiceDefinition tickets =
          ServerServiceDefinition.builder("Tickets")
              .addMethod(
                  CREATE,
                  ServerCalls.asyncUnaryCall(
                      (request, answers) -> {
                        answers.onNext(InputStream.nullInputStream());
                        answers.onCompleted();
                      }))
              .build();
      server =
          InProcessServerBuilder.forName("desk")
              .directExecutor()
              .addService(tickets)
              .build()
              .start();
      channel = InProcessChannelBuilder.forName("desk").directExecutor().enableRetry().build();
    }

    @TearDown
    public void stop() {
      channel.shutdownNow();
      server.shutdownNow();
    }
  }

  /** Its far side says OK to each command, which begins with the only star in it. */
  @State(Scope.Benchmark)
  public static class Redis {
    private final RedisClient client = RedisClient.create();
    private ServerSocket listener;
    private RedisCommands<String, String> commands;

    @Setup
    public void start() throws IOException {
      listener = new ServerSocket(0, 1, LocalServer.loopback());
      new Thread(this::serve).start();
      client.setOptions(ClientOptions.builder().protocolVersion(ProtocolVersion.RESP2).build());
      commands = client.connect(RedisURI.create("127.0.0.1", listener.getLocalPort())).sync();
    }

    @TearDown
    public void stop() throws IOException {
      client.shutdown();
      listener.close();
    }

    private void serve() {
      byte[] ok = "+OK\r\n".getBytes(US_ASCII);
      try (Socket socket = listener.accept()) {
        socket.setTcpNoDelay(true);
        InputStream in = new BufferedInputStream(socket.getInputStream());
        for (int next = in.read(); next >= 0; next = in.read()) {
          if (next == '*') {
            socket.getOutputStream().write(ok);
          }
        }
      } catch (IOException over) {
        // The benchmark has ended.
      }
    }
  }

  private static final class AsIs implements MethodDescriptor.Marshaller<InputStream> {
    @Override
    public InputStream stream(InputStream value) {
      return value;
    }

    @Override
    public InputStream parse(InputStream stream) {
      return stream;
    }
  }
}
