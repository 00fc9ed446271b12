package dev.holdfire.it.services;

import static dev.holdfire.it.services.Tools.failedWrite;
import static dev.holdfire.it.services.Tools.ignoringErrors;
import static dev.holdfire.it.services.Tools.isHeldAfterFailing;
import static dev.holdfire.it.services.Tools.isInDoubtAfterSwallowing;
import static dev.holdfire.it.services.Tools.onceInsteadOf;
import static dev.holdfire.it.services.Tools.retryingThrice;
import static dev.holdfire.it.services.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Ports;
import dev.holdfire.it.harness.Waits;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SortArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.masterreplica.MasterReplica;
import io.lettuce.core.output.IntegerOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Lettuce against a real Redis, whose answers a proxy loses. */
@SuppressWarnings("FutureReturnValueIgnored") // A transaction is judged by its EXEC.
@NeedsRedis
@Tag("slow")
class LettuceIT implements AutoCloseable {
  private RedisPeer redis;
  private RedisCommands<String, String> sync;
  private RedisAsyncCommands<String, String> async;

  /** Not in the constructor, which also runs in the build's JVM. */
  private void start(String... serverOptions) throws IOException {
    redis = new RedisPeer(serverOptions);
    sync = redis.connection.sync();
    async = redis.connection.async();
  }

  @Override
  public void close() throws IOException {
    if (redis != null) {
      redis.close();
    }
  }

  @ForkedTest(bothWays = true)
  @SuppressWarnings("deprecation") // Older versions have no other way to the reactive commands.
  void aLostWriteIsNotReplayedInAnyApi() throws IOException {
    start();
    assertNotReplayed("a", () -> sync.incr("a"));
    assertNotReplayed("b", () -> async.incr("b").get());
    assertNotReplayed("c", () -> redis.connection.reactive().incr("c").block());
    assertNotReplayed(
        "d", () -> sync.eval("return redis.call('incr', KEYS[1])", ScriptOutputType.INTEGER, "d"));
    var replicated = MasterReplica.connect(redis.client, StringCodec.UTF8, List.of(redis.uri()));
    replicated.sync().set("e", "0");
    assertNotReplayed("e", () -> replicated.sync().incr("e"));
  }

  @ForkedTest(bothWays = true)
  @SuppressWarnings("deprecation")
  void aWriteThatTheEventLoopDispatchesForTheToolIsTheTools() throws IOException {
    start();
    var reactive = redis.connection.reactive();
    sync.set("one", "a");
    sync.rpush("many", "b");
    sync.set("other", "c");
    assertNotReplayed("a", () -> reactive.get("one").flatMap(reactive::incr).block());
    assertNotReplayed("b", () -> reactive.lrange("many", 0, 0).flatMap(reactive::incr).blockLast());
    assertNotReplayed(
        "c", () -> async.get("other").thenCompose(async::incr).toCompletableFuture().get());
  }

  @ForkedTest(bothWays = true)
  void aClusterDoesNotReplayEither() throws IOException {
    start("--cluster-enabled", "yes", "--cluster-port", "" + Ports.reserve());
    redis.direct.configSet("cluster-announce-ip", "127.0.0.1");
    redis.direct.configSet("cluster-announce-port", "" + redis.proxy.port());
    redis.direct.clusterAddSlots(IntStream.range(0, 16_384).toArray());
    Waits.until(() -> redis.direct.clusterInfo().contains("cluster_state:ok"));
    try (RedisClusterClient client = RedisClusterClient.create(redis.resources, redis.uri())) {
      var cluster = client.connect().sync();
      cluster.set("n", "0");
      assertNotReplayed("n", () -> cluster.incr("n"));
    }
  }

  @ForkedTest
  void onlyAnErrorFromBeforeTheCommandRanProvesThatNothingChanged() throws IOException {
    start();
    sync.rpush("list", "a");
    String late = "redis.call('incr', 'n'); return ";
    for (String error :
        List.of("redis.pcall('incr', 'list')", "redis.error_reply('BUSY with another order')")) {
      assertThat(isHeldAfterFailing(() -> sync.eval(late + error, ScriptOutputType.INTEGER)))
          .as(error)
          .isTrue();
    }
    assertThat(
            isHeldAfterFailing(
                () -> {
                  async.multi();
                  async.incr("n");
                  var failing = async.incr("list");
                  async.exec();
                  return failing.get();
                }))
        .as("in a transaction")
        .isTrue();
    assertThat(redis.count("n")).isEqualTo(3);

    assertThat(isHeldAfterFailing(() -> sync.incr("list"))).as("WRONGTYPE").isFalse();
    assertThat(isHeldAfterFailing(() -> sync.evalsha("0".repeat(40), ScriptOutputType.INTEGER)))
        .as("NOSCRIPT")
        .isFalse();
    redis.direct.configSet("maxmemory", "1");
    assertThat(isHeldAfterFailing(() -> async.incr("n").get())).as("OOM").isFalse();
    redis.direct.configSet("maxmemory", "0");
    try (ClosedPort master = new ClosedPort()) {
      redis.direct.replicaof("127.0.0.1", master.port());
      assertThat(isHeldAfterFailing(() -> sync.incr("n"))).as("READONLY").isFalse();
    }
  }

  @ForkedTest
  void theErrorIsThatOfAClientWhichDoesNotReconnect() throws IOException {
    start();
    redis.loseAnswer("INCR", ":1");
    Throwable stopped = failedWrite(() -> sync.incr("a"));

    redis.client.setOptions(ClientOptions.builder().autoReconnect(false).build());
    StatefulRedisConnection<String, String> once = redis.client.connect(redis.uri());
    redis.loseAnswer("INCR", ":1");
    assertThat(catchThrowable(() -> once.sync().incr("b"))).hasToString(stopped.toString());
  }

  @ForkedTest(bothWays = true)
  void aPipelineLosesOnlyTheToolsWrites() throws Exception {
    start();
    sync.set("name", "value");
    redis.proxy.withholdAnswersFrom("INCR");
    redis.connection.setAutoFlushCommands(false);
    RedisFuture<Long> outsiders = async.incr("outsider");
    AsyncCommand<String, String, Long> batched = increment("batched");
    List<RedisFuture<?>> tools =
        write(
            () -> {
              redis.connection.dispatch(List.of(batched));
              return List.of(async.incr("a"), async.incr("b"), async.get("name"));
            });
    redis.connection.flushCommands();
    redis.connection.setAutoFlushCommands(true);
    redis.proxy.awaitWithheld("value");
    redis.proxy.cut();

    assertThat(outsiders.get()).isEqualTo(2);
    assertThat(tools.get(2).get()).isEqualTo("value");
    for (String key : List.of("a", "b", "batched")) {
      assertThat(redis.count(key)).as(key).isEqualTo(onceInsteadOf(2));
    }
    assertThat(batched.isCompletedExceptionally()).isEqualTo(Fork.guarded());
  }

  @ForkedTest(bothWays = true)
  void aResetRepeatsNoWriteOfAPipeline() throws Exception {
    start();
    redis.proxy.withholdAnswersFrom("INCR");
    RedisFuture<Long> second =
        write(() -> List.of(async.incr("first"), async.incrby("second", 10)).get(1));
    redis.proxy.awaitWithheld(":10");
    redis.proxy.reset();
    ignoringErrors(second::get);

    assertThat(redis.count("second")).isEqualTo(10 * onceInsteadOf(2));
  }

  @ForkedTest(bothWays = true)
  void aPipelinedTransactionIsStoppedWhole() throws Exception {
    start();
    redis.loseAnswer("MULTI", ":1");
    Throwable error =
        catchThrowable(
            () ->
                write(
                    () -> {
                      async.multi();
                      async.get("other");
                      async.incr("n");
                      return async.exec().get();
                    }));

    assertThat(error != null).isEqualTo(Fork.guarded());
    assertThat(redis.count("n")).isEqualTo(onceInsteadOf(2));
    assertThat(sync.incr("later")).as("a command after it").isEqualTo(1);
  }

  @ForkedTest
  void aLostExecFailsItsQueuedCommandsAndLeavesTheToolInDoubt() throws IOException {
    start();
    redis.loseAnswer("EXEC", ":1");
    CompletableFuture<RedisFuture<Long>> queued = new CompletableFuture<>();
    boolean isInDoubt =
        isInDoubtAfterSwallowing(
            () -> {
              sync.multi();
              queued.complete(async.incr("n"));
              return sync.exec();
            });

    assertThat(isInDoubt).isTrue();
    assertThat(catchThrowable(() -> queued.join().get())).hasCauseInstanceOf(RedisException.class);
    assertThat(redis.count("n")).isEqualTo(1);
  }

  @ForkedTest(bothWays = true)
  void theRestOfABrokenTransactionDoesNotRunOutsideIt() throws IOException {
    start();
    CountDownLatch cut = redis.loseAnswer("INCR", "QUEUED");
    failedWrite(
        () -> {
          sync.multi();
          RedisFuture<Long> first = async.incr("first");
          Waits.await(cut);
          Waits.until(() -> first.isDone() || redis.direct.exists("first") == 1);
          sync.incr("second");
          return sync.exec();
        });

    assertThat(redis.count("first") + redis.count("second")).isEqualTo(Fork.guarded() ? 0 : 2);
  }

  @ForkedTest
  void aTransactionThatCannotHaveRunIsReplayedFromItsStart() throws IOException {
    start();
    CountDownLatch cut = redis.loseAnswer("MULTI", "QUEUED");
    write(
        () -> {
          RedisFuture<String> multi = async.multi();
          async.incr("n");
          Waits.await(cut);
          multi.get();
          return async.exec().get();
        });

    assertThat(redis.count("n")).isEqualTo(1);
  }

  @ForkedTest
  void readsAreReplayed() throws IOException {
    start();
    sync.set("name", "value");
    sync.rpush("list", "7");
    redis.loseAnswer("GET", "value");
    assertThat(write(() -> sync.get("name"))).isEqualTo("value");
    redis.loseAnswer("SORT", "7");
    assertThat(write(() -> sync.sort("list"))).containsExactly("7");
    redis.loseAnswer("CONFIG", "127.0.0.1");
    assertThat(write(() -> sync.configGet("bind"))).containsValue("127.0.0.1");
    redis.loseAnswer("MULTI", "value");
    Callable<Object> readingTransaction =
        () -> {
          async.multi();
          async.get("name");
          return async.exec().get().get(0);
        };
    assertThat(write(readingTransaction)).isEqualTo("value");

    redis.loseAnswer("SORT", ":1");
    assertThat(failedWrite(() -> sync.sortStore("list", new SortArgs(), "sorted")))
        .isInstanceOf(RedisException.class);
  }

  @ForkedTest
  void readOnlyAndIdempotentToolsKeepTheirReplays() throws IOException {
    start();
    redis.loseAnswer("INCR", ":1");
    assertThat(write(() -> Tools.readOnly(() -> sync.incr("a")))).isEqualTo(2);
    redis.loseAnswer("INCR", ":1");
    assertThat(Tools.idempotent(Fork.unique(), () -> sync.incr("b"))).isEqualTo(2);
  }

  @ForkedTest
  void aWriteAfterAnIdleCloseWaitsForTheReconnect() throws Exception {
    start();
    CountDownLatch reconnect = disconnect();
    RedisFuture<Long> buffered = write(() -> async.incr("n"));
    reconnect.countDown();

    assertThat(buffered.get()).isEqualTo(1);
    assertThat(redis.count("n")).isEqualTo(1);
  }

  @ForkedTest
  @SuppressWarnings("deprecation")
  void takingOnlyTheStartOfAReplyLosesNothing() throws IOException {
    start();
    sync.rpush("list", "a", "b");
    Callable<?> popping =
        () -> {
          assertThat(redis.connection.reactive().lpop("list", 2).blockFirst()).isEqualTo("a");
          throw new IllegalStateException("Something else, which the tool swallows");
        };

    assertThat(isInDoubtAfterSwallowing(popping)).isFalse();
    assertThat(sync.llen("list")).isZero();
  }

  @ForkedTest
  void aSwallowedLossIsInDoubtAndOtherErrorsAreNot() throws IOException {
    start();
    redis.loseAnswer("INCR", ":1");
    assertThat(isInDoubtAfterSwallowing(() -> sync.incr("n"))).as("lost").isTrue();

    sync.set("text", "text");
    assertThat(isInDoubtAfterSwallowing(() -> sync.incr("text"))).as("rejected").isFalse();

    redis.connection.setTimeout(Duration.ofMillis(500));
    redis.proxy.withholdAnswersFrom("INCR");
    assertThat(isInDoubtAfterSwallowing(() -> sync.incr("n"))).as("timed out").isTrue();

    disconnect();
    assertThat(isInDoubtAfterSwallowing(() -> sync.incr("n"))).as("never sent").isFalse();
  }

  @ForkedTest(bothWays = true)
  void aRetryInTheBodyGoesOnAroundAReadAndStopsAroundAWrite() throws IOException {
    start();
    redis.connection.setTimeout(Duration.ofMillis(300));
    redis.proxy.withholdAnswersFrom("GET");
    AtomicInteger reads = new AtomicInteger();
    assertThat(failedWrite(() -> retryingThrice(() -> sync.get("n" + reads.incrementAndGet()))))
        .isInstanceOf(RedisCommandTimeoutException.class);
    assertThat(reads).hasValue(3);

    AtomicInteger writes = new AtomicInteger();
    failedWrite(() -> retryingThrice(() -> sync.incr("n" + writes.incrementAndGet())));
    assertThat(writes).hasValue(onceInsteadOf(3));
  }

  @ForkedTest
  void aRetryInTheBodyGoesOnAfterAWatchedKeyChanged() throws IOException {
    start();
    AtomicInteger attempts = new AtomicInteger();
    write(
        () ->
            retryingThrice(
                () -> {
                  sync.watch("n");
                  if (attempts.incrementAndGet() == 1) {
                    Tools.readOnly(() -> redis.direct.set("n", "10"));
                  }
                  sync.multi();
                  sync.incr("n");
                  if (sync.exec().wasDiscarded()) {
                    throw new IllegalStateException("n has changed");
                  }
                  return "done";
                }));

    assertThat(redis.count("n")).isEqualTo(11);
  }

  private void assertNotReplayed(String key, Callable<?> increment) {
    redis.loseAnswer("\r\n" + key + "\r\n", ":1");
    Throwable error = catchThrowable(() -> write(increment));

    assertThat(redis.count(key)).as(key).isEqualTo(onceInsteadOf(2));
    assertThat(error instanceof RedisException).as("%s", error).isEqualTo(Fork.guarded());
  }

  private CountDownLatch disconnect() {
    CountDownLatch reconnect = redis.proxy.stall();
    redis.proxy.cut();
    Waits.until(() -> !redis.connection.isOpen());
    return reconnect;
  }

  private static AsyncCommand<String, String, Long> increment(String key) {
    StringCodec codec = StringCodec.UTF8;
    CommandArgs<String, String> arguments = new CommandArgs<>(codec).addKey(key);
    return new AsyncCommand<>(
        new Command<>(CommandType.INCR, new IntegerOutput<>(codec), arguments));
  }
}
