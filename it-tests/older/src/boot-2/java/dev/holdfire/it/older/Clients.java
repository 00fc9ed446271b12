package dev.holdfire.it.older;

import static dev.holdfire.it.older.Use.client;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.SmtpServer;
import feign.Feign;
import feign.RequestLine;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.protocol.ProtocolVersion;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import javax.mail.Message;
import javax.mail.Session;
import javax.mail.Transport;
import javax.mail.internet.MimeMessage;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.apache.http.client.methods.HttpDelete;
import org.apache.http.impl.client.BasicResponseHandler;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.impl.nio.client.HttpAsyncClients;
import org.springframework.http.HttpMethod;
import org.springframework.retry.support.RetryTemplate;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sns.SnsClient;

final class Clients {
  private Clients() {}

  interface Orders {
    @RequestLine("DELETE")
    void cancel();
  }

  static List<Use> uses() {
    return List.of(
        client("OkHttp", Clients::okHttp).notProtected(),
        client("Apache HttpClient 4", Clients::apache4).notProtected(),
        client("Apache HttpAsyncClient 4", Clients::apache4Async),
        client("Apache HttpClient 5", Clients::apache5),
        Use.of("Jakarta Mail", 1, Clients::mail).notProtected(),
        client(
            "Feign",
            arrivals -> {
              Orders orders = Feign.builder().target(Orders.class, arrivals.serve(Reply.OK));
              return Executors.callable(orders::cancel);
            }),
        client(
            "RestTemplate",
            arrivals -> {
              String url = arrivals.serve(Reply.OK);
              return () -> new RestTemplate().exchange(url, HttpMethod.DELETE, null, String.class);
            }),
        client(
            "Reactor Netty",
            arrivals ->
                retried(
                    WebClient.create(arrivals.serve(Reply.OK)).post().retrieve().toBodilessEntity()
                        ::block)),
        client("AWS SDK", Clients::aws),
        client("gRPC", Clients::grpc),
        client("Lettuce", Clients::lettuce));
  }

  /** For a client that has no retries of its own. */
  private static Callable<?> retried(Callable<?> send) {
    return () -> new RetryTemplate().execute(context -> send.call());
  }

  private static Callable<?> okHttp(Arrivals arrivals) {
    OkHttpClient client = new OkHttpClient();
    Request request = new Request.Builder().url(arrivals.serve(Reply.OK)).delete().build();
    return () -> client.newCall(request).execute().body().string();
  }

  private static Callable<?> apache4(Arrivals arrivals) {
    var client = HttpClients.createDefault();
    String url = arrivals.serve(Reply.OK);
    return () -> client.execute(new HttpDelete(url), new BasicResponseHandler());
  }

  private static Callable<?> apache4Async(Arrivals arrivals) {
    var client = HttpAsyncClients.createDefault();
    client.start();
    String url = arrivals.serve(Reply.OK);
    return retried(() -> client.execute(new HttpDelete(url), null).get());
  }

  private static Callable<?> apache5(Arrivals arrivals) {
    var client = org.apache.hc.client5.http.impl.classic.HttpClients.createDefault();
    String url = arrivals.serve(Reply.OK);
    return () ->
        client.execute(
            new org.apache.hc.client5.http.classic.methods.HttpDelete(url),
            answer -> answer.getCode());
  }

  private static Callable<?> aws(Arrivals arrivals) {
    SnsClient sns =
        SnsClient.builder()
            .endpointOverride(URI.create(arrivals.serve(Reply.OK.body("<R><PublishResult/></R>"))))
            .region(Region.EU_WEST_1)
            .credentialsProvider(AnonymousCredentialsProvider.create())
            .overrideConfiguration(all -> all.defaultProfileFile(ProfileFile.aggregator().build()))
            .httpClient(UrlConnectionHttpClient.create())
            .build();
    return () -> sns.publish(request -> request.message("hi"));
  }

  private static Callable<?> grpc(Arrivals arrivals) throws IOException {
    MethodDescriptor<InputStream, InputStream> create =
        MethodDescriptor.newBuilder(new Bytes(), new Bytes())
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName("Orders/Create")
            .build();
    ServerCalls.UnaryMethod<InputStream, InputStream> serve =
        (request, answer) -> {
          if (arrivals.isAnswered()) {
            answer.onNext(request);
            answer.onCompleted();
          } else {
            answer.onError(Status.UNAVAILABLE.asException());
          }
        };
    String name = InProcessServerBuilder.generateName();
    InProcessServerBuilder.forName(name)
        .addService(
            ServerServiceDefinition.builder("Orders")
                .addMethod(create, ServerCalls.asyncUnaryCall(serve))
                .build())
        .build()
        .start();
    Map<String, ?> policy =
        Map.of(
            "maxAttempts",
            2.0,
            "initialBackoff",
            "0.001s",
            "maxBackoff",
            "0.001s",
            "backoffMultiplier",
            1.0,
            "retryableStatusCodes",
            List.of("UNAVAILABLE"));
    Map<String, ?> everyMethod = Map.of("name", List.of(Map.of()), "retryPolicy", policy);
    Channel channel =
        InProcessChannelBuilder.forName(name)
            .enableRetry()
            .defaultServiceConfig(Map.of("methodConfig", List.of(everyMethod)))
            .build();
    return () ->
        ClientCalls.blockingUnaryCall(
            channel, create, CallOptions.DEFAULT, InputStream.nullInputStream());
  }

  private static Callable<?> lettuce(Arrivals arrivals) throws IOException {
    ServerSocket listener = new ServerSocket();
    listener.bind(Collector.loopback());
    new Thread(() -> answerIncrements(listener, arrivals)).start();
    RedisClient client = RedisClient.create(RedisURI.create("127.0.0.1", listener.getLocalPort()));
    client.setOptions(
        ClientOptions.builder()
            .protocolVersion(ProtocolVersion.RESP2)
            .pingBeforeActivateConnection(false)
            .build());
    var commands = client.connect().sync();
    return () -> commands.incr("orders");
  }

  /** Plays a Redis that is only ever asked to increment "orders". */
  private static void answerIncrements(ServerSocket listener, Arrivals arrivals) {
    while (true) {
      try (Socket client = listener.accept()) {
        var in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
        while (in.lines().anyMatch("orders"::equals) && arrivals.isAnswered()) {
          client.getOutputStream().write(":1\r\n".getBytes(UTF_8));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static final class Bytes implements MethodDescriptor.Marshaller<InputStream> {
    @Override
    public InputStream stream(InputStream value) {
      return value;
    }

    @Override
    public InputStream parse(InputStream stream) {
      return stream;
    }
  }

  private static int mail() throws IOException {
    try (SmtpServer server = new SmtpServer((step, text) -> null)) {
      MimeMessage message =
          new MimeMessage(Session.getInstance(SmtpServer.clientSettings(server.port())));
      return Tools.write(
          () -> {
            message.setRecipients(Message.RecipientType.TO, "ann@example.test");
            message.setText("Your order has shipped.");
            Transport.send(message);
            return server.delivered().size();
          });
    }
  }
}
