package dev.holdfire.it.services;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Redis behind a dropping proxy, a connection through that, and one that goes around it. */
final class RedisPeer implements AutoCloseable {
  final ClientResources resources =
      ClientResources.builder().reconnectDelay(Delay.constant(Duration.ofMillis(1))).build();
  private final RedisServer server;
  final DroppingProxy proxy;
  final RedisClient client = RedisClient.create(resources);
  final StatefulRedisConnection<String, String> connection;
  final RedisCommands<String, String> direct;

  RedisPeer(String... serverOptions) throws IOException {
    server = new RedisServer(serverOptions);
    proxy = new DroppingProxy(server.port());
    connection = client.connect(uri());
    direct = client.connect(RedisURI.create("127.0.0.1", server.port())).sync();
  }

  RedisURI uri() {
    return RedisURI.create("127.0.0.1", proxy.port());
  }

  /** Once Redis has given this answer to this command, the connection is cut instead. */
  CountDownLatch loseAnswer(String command, String answer) {
    CountDownLatch isCut = new CountDownLatch(1);
    proxy.withholdAnswersFrom(command);
    new Thread(
            () -> {
              proxy.awaitWithheld(answer);
              proxy.cut();
              isCut.countDown();
            })
        .start();
    return isCut;
  }

  /** The counter in Redis, once all that Lettuce replays has arrived. */
  int count(String key) {
    connection.sync().ping();
    String value = direct.get(key);
    return value == null ? 0 : Integer.parseInt(value);
  }

  @Override
  public void close() throws IOException {
    try (server;
        proxy) {
      client.shutdown(Duration.ZERO, Duration.ofSeconds(10));
      resources.shutdown(0, 10, TimeUnit.SECONDS).awaitUninterruptibly();
    }
  }
}
