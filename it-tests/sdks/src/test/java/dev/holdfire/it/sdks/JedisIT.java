package dev.holdfire.it.sdks;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import redis.clients.jedis.BuilderFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisCluster;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisClusterOperationException;
import redis.clients.jedis.executors.RetryableCommandExecutor;
import redis.clients.jedis.providers.PooledConnectionProvider;

/** The cluster client, against one node that has all slots and follows a script. */
@SuppressWarnings("deprecation") // The oldest supported version has no other cluster client.
class JedisIT extends SdkCase {
  private static final String DROP = "";

  private final Queue<String> script = new ConcurrentLinkedQueue<>();
  private final List<String> commands = new CopyOnWriteArrayList<>();
  private SocketPeer node;

  @ForkedTest(bothWays = true)
  void aLostWriteIsNotSentAgain() throws IOException {
    JedisCluster cluster = connect(DROP);

    Throwable error = errorOfWrite(() -> cluster.incr("orders"));

    assertThat(commands).hasSize(guarded() ? 1 : 2);
    assertThat(error instanceof JedisClusterOperationException).isEqualTo(guarded());
    assertThat(cluster.incr("orders")).isEqualTo(1);
    assertThat(Fork.log()).doesNotContain("not protected");
  }

  @ForkedTest(bothWays = true)
  void norDoesARetryingExecutorSendItAgain() throws IOException {
    script.add(DROP);
    node = closing(new SocketPeer(this::serve));
    var pool = new PooledConnectionProvider(new HostAndPort("127.0.0.1", node.port()));
    var executor = closing(new RetryableCommandExecutor(pool, 3, Duration.ofMinutes(1)));
    CommandArguments incr = new CommandArguments(Protocol.Command.INCR).add("orders");

    errorOfWrite(() -> executor.executeCommand(new CommandObject<>(incr, BuilderFactory.LONG)));

    assertThat(commands).hasSize(guarded() ? 1 : 2);
  }

  @ForkedTest
  void aReadARedirectAndOtherCallersKeepTheirRetries() throws Exception {
    JedisCluster cluster = connect(DROP);
    write(unique(), () -> cluster.strlen("orders"));
    script.add("-MOVED 1 127.0.0.1:" + node.port());
    write(unique(), () -> cluster.incr("orders"));
    script.add(DROP);
    cluster.decr("orders");

    assertThat(commands).containsExactly("STRLEN", "STRLEN", "INCR", "INCR", "DECR", "DECR");
  }

  @ForkedTest
  void aConnectionClosedWhileIdleStillGivesOneWrite() throws Exception {
    JedisCluster cluster = connect();
    cluster.strlen("orders");
    node.endConnections();

    assertThat(write(unique(), () -> cluster.incr("orders"))).isEqualTo(1);

    assertThat(commands).containsExactly("STRLEN", "INCR");
  }

  @ForkedTest
  void onlyAWriteThatMayHaveRunIsHeld() throws IOException {
    JedisCluster cluster = connect("-OOM command not allowed", DROP);

    assertThat(isHeldAfterFailing(() -> cluster.incr("orders"))).isFalse();
    assertThat(isHeldAfterFailing(() -> cluster.incr("orders"))).isTrue();
  }

  private JedisCluster connect(String... replies) throws IOException {
    script.addAll(List.of(replies));
    node = closing(new SocketPeer(this::serve));
    return closing(new JedisCluster(new HostAndPort("127.0.0.1", node.port()), 30_000));
  }

  private boolean serve(DataInputStream in, OutputStream out) throws IOException {
    List<String> words = new ArrayList<>();
    for (int left = Integer.parseInt(line(in).substring(1)); left > 0; left--) {
      line(in);
      words.add(line(in));
    }
    String reply =
        switch (words.get(0)) {
          case "HELLO" -> "-ERR unknown command 'HELLO'";
          case "CLIENT" -> "+OK";
          case "PING" -> "+PONG";
          case "CLUSTER" ->
              "*1 *3 :0 :16383 *3 $9 127.0.0.1 :%d $1 a"
                  .formatted(node.port())
                  .replace(" ", "\r\n");
          default -> {
            commands.add(words.get(0));
            yield Objects.requireNonNullElse(script.poll(), ":1");
          }
        };
    if (reply.equals(DROP)) {
      return false;
    }
    out.write((reply + "\r\n").getBytes(UTF_8));
    return true;
  }

  private static String line(DataInputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (byte next = in.readByte(); next != '\n'; next = in.readByte()) {
      line.append((char) next);
    }
    return line.toString().strip();
  }
}
