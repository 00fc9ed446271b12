package dev.holdfire.it.deliveries;

import dev.holdfire.it.harness.Received;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;

/** One SQS queue on loopback. A message that was received stays hidden until it is shown again. */
final class FakeSqs implements AutoCloseable {
  /** It is shared, since closing one takes seconds. */
  private static final SdkAsyncHttpClient HTTP = NettyNioAsyncHttpClient.create();

  private final ScriptedServer server = new ScriptedServer();
  private final BlockingQueue<String> visible = new LinkedBlockingQueue<>();
  private final Map<String, String> bodies = new ConcurrentHashMap<>();

  FakeSqs() {
    server.always(this::answer);
  }

  String url() {
    return server.url("/1/orders");
  }

  SqsAsyncClient client() {
    return SqsAsyncClient.builder()
        .endpointOverride(URI.create(server.url("/")))
        .httpClient(HTTP)
        .region(Region.US_EAST_1)
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
        .overrideConfiguration(
            options -> options.defaultProfileFile(ProfileFile.aggregator().build()))
        .checksumValidationEnabled(false)
        .build();
  }

  void send(String messageId, String body) {
    bodies.put(messageId, body);
    show(messageId);
  }

  /** As when its visibility timeout ends. */
  void show(String messageId) {
    visible.add(messageId);
  }

  private Reply answer(Received request) {
    String messageId = request.header("X-Amz-Target").endsWith("ReceiveMessage") ? next() : null;
    return Reply.OK
        .header("Content-Type", "application/x-amz-json-1.0")
        .body(
            messageId == null
                ? "{}"
                : """
                {"Messages": [{"MessageId": "%s", "ReceiptHandle": "%1$s", "Body": "%s"}]}
                """
                    .formatted(messageId, bodies.get(messageId))
                    .strip());
  }

  private String next() {
    try {
      return visible.poll(100, TimeUnit.MILLISECONDS);
    } catch (InterruptedException closing) {
      return null;
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
