package dev.holdfire.it.services;

import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsAsyncClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.core.SdkClient;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.retry.RetryPolicy;
import software.amazon.awssdk.core.retry.backoff.BackoffStrategy;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpService;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.SdkEventLoopGroup;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;

/** A scripted server, and clients that know no other endpoint and look nothing up. */
@SuppressWarnings("deprecation") // RetryPolicy is the one way to set retries in every version.
final class AwsPeer implements AutoCloseable {
  static final String SECRET = "not-a-secret";
  static final Reply.Answer OK = Reply.OK.body("{}");

  private static final Map<String, AttributeValue> ITEM = Map.of("id", AttributeValue.fromS("1"));
  private static final PutItemRequest PUT =
      PutItemRequest.builder().tableName("tickets").item(ITEM).build();
  private static final GetItemRequest GET =
      GetItemRequest.builder().tableName("tickets").key(ITEM).build();

  static {
    System.setProperty("aws.disableEc2Metadata", "true");
    System.setProperty("aws.maxAttempts", "3");
  }

  final ScriptedServer server = new ScriptedServer();
  final NettyNioAsyncHttpClient.Builder netty = NettyNioAsyncHttpClient.builder();
  private final List<AutoCloseable> clients = new ArrayList<>();
  private Supplier<SdkHttpClient> syncTransport = ApacheHttpClient::create;

  /** One DynamoDB client's write and read. Both are POSTs. */
  record Table(String transport, Callable<?> put, Callable<?> get) {}

  /** Three attempts without a pause. */
  static RetryPolicy.Builder quickPolicy() {
    return RetryPolicy.builder()
        .numRetries(2)
        .backoffStrategy(BackoffStrategy.none())
        .throttlingBackoffStrategy(BackoffStrategy.none());
  }

  static void quick(ClientOverrideConfiguration.Builder options) {
    options.retryPolicy(quickPolicy().build());
  }

  static Reply.Answer error(int status, String code) {
    return Reply.status(status).body("{\"__type\":\"" + code + "\",\"message\":\"no\"}");
  }

  <C extends SdkClient> C client(AwsClientBuilder<?, C> builder) {
    return client(builder, server.port(), AwsPeer::quick);
  }

  <C extends SdkClient> C client(
      AwsClientBuilder<?, C> builder,
      int port,
      Consumer<ClientOverrideConfiguration.Builder> options) {
    if (builder instanceof AwsSyncClientBuilder<?, ?> sync) {
      sync.httpClient(closedLater(syncTransport.get()));
    } else {
      ((AwsAsyncClientBuilder<?, ?>) builder)
          .httpClient(closedLater(netty.eventLoopGroup(EventLoops.SHARED).build()));
    }
    builder.endpointOverride(URI.create("http://127.0.0.1:" + port));
    builder.region(Region.EU_WEST_1);
    builder.credentialsProvider(
        StaticCredentialsProvider.create(AwsBasicCredentials.create("test", SECRET)));
    builder.overrideConfiguration(
        options.andThen(all -> all.defaultProfileFile(ProfileFile.aggregator().build())));
    return closedLater(builder.build());
  }

  List<Table> tables() {
    return tables(server.port(), AwsPeer::quick);
  }

  /** Over Netty, and over each blocking HTTP client that this version of the SDK has. */
  List<Table> tables(int port, Consumer<ClientOverrideConfiguration.Builder> options) {
    List<Table> tables = new ArrayList<>();
    for (SdkHttpService transport : ServiceLoader.load(SdkHttpService.class)) {
      syncTransport = () -> transport.createHttpClientBuilder().build();
      DynamoDbClient sync = client(DynamoDbClient.builder(), port, options);
      String name = transport.getClass().getSimpleName();
      tables.add(new Table(name, () -> sync.putItem(PUT), () -> sync.getItem(GET)));
    }
    syncTransport = ApacheHttpClient::create;
    DynamoDbAsyncClient async = client(DynamoDbAsyncClient.builder(), port, options);
    tables.add(new Table("Netty", () -> async.putItem(PUT).get(), () -> async.getItem(GET).get()));
    return tables;
  }

  /** The number of requests since it was last asked. */
  int takeCount() {
    int count = server.count();
    server.clear();
    return count;
  }

  @Override
  public void close() throws Exception {
    server.close();
    for (AutoCloseable client : clients) {
      client.close();
    }
  }

  private <T extends AutoCloseable> T closedLater(T client) {
    clients.add(client);
    return client;
  }

  /** They take seconds to shut down, so they live as long as the JVM. */
  private static final class EventLoops {
    static final SdkEventLoopGroup SHARED = SdkEventLoopGroup.builder().numberOfThreads(1).build();
  }
}
