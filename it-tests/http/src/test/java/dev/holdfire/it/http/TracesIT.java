package dev.holdfire.it.http;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.core.AsyncAppenderBase;
import ch.qos.logback.core.ContextBase;
import ch.qos.logback.core.FileAppender;
import ch.qos.logback.core.encoder.EchoEncoder;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.ScriptedServer;
import dev.holdfire.it.harness.Waits;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.DatagramChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.FileHandler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.stream.IntStream;
import okhttp3.OkHttpClient;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.logging.log4j.core.appender.RollingFileAppender;
import org.apache.logging.log4j.core.appender.rolling.SizeBasedTriggeringPolicy;
import org.apache.logging.log4j.core.config.NullConfiguration;
import org.apache.logging.log4j.core.impl.Log4jLogEvent;
import org.apache.logging.log4j.message.SimpleMessage;
import org.springframework.util.FileSystemUtils;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.Connection;
import reactor.netty.tcp.TcpClient;
import reactor.util.retry.Retry;

/** A tool takes one step, and then its POST meets a refused connection. It is called twice. */
// Work that nobody waits for is the subject here.
@SuppressWarnings({"FutureReturnValueIgnored", "CheckReturnValue"})
class TracesIT extends HttpCase {
  private static final Step NOTHING = () -> {};

  private final CountDownLatch testEnds = new CountDownLatch(1);
  private final Map<String, Step> steps = new LinkedHashMap<>();
  private Path folder;
  private URI deaf;

  private interface Step {
    void take() throws Exception;
  }

  private static final class Clients {
    static final HttpClient JDK = HttpClient.newHttpClient();
    static final reactor.netty.http.client.HttpClient NETTY =
        reactor.netty.http.client.HttpClient.create();
  }

  private enum Shape {
    BLOCKING,
    ASYNC,
    REACTIVE,
    /** The step is taken before anybody subscribes. */
    EAGER,
    /** The step is taken on the client's event loop, when a read has been answered. */
    ON_EVENT_LOOP
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void aFileIsChangedOnce() throws Exception {
    prepare();
    steps.put("stream", () -> new FileOutputStream(newPath().toFile()).close());
    steps.put("random access", () -> new RandomAccessFile(newPath().toFile(), "rw").close());
    steps.put("new file", () -> newPath().toFile().createNewFile());
    steps.put("temporary file", () -> File.createTempFile("part", null, folder.toFile()));
    steps.put("mkdirs", () -> newPath().toFile().mkdirs());
    steps.put("rename", () -> newPath().toFile().renameTo(newPath().toFile()));
    steps.put("delete", () -> newPath().toFile().delete());
    Path kept = Files.writeString(newPath(), "order");
    steps.put("write", () -> Files.writeString(newPath(), "order"));
    steps.put("append", () -> FileChannel.open(kept, StandardOpenOption.APPEND).close());
    steps.put("directory", () -> Files.createDirectory(newPath()));
    steps.put("copy", () -> Files.copy(kept, newPath()));
    steps.put("move", () -> Files.move(kept, kept));
    steps.put("delete if there", () -> Files.deleteIfExists(newPath()));
    steps.put("process", () -> new ProcessBuilder("true").start());
    assertEachIsTaken(guarded() ? 1 : 2, Shape.values());
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void bytesAreSentOnce() throws Exception {
    prepare();
    ServerSocket listener = closing(new ServerSocket());
    listener.bind(Collector.loopback());
    InetSocketAddress tcp = (InetSocketAddress) listener.getLocalSocketAddress();
    Socket socket = closing(new Socket(tcp.getAddress(), tcp.getPort()));
    steps.put("socket", () -> socket.getOutputStream().write(1));
    ScriptedServer secure = closing(new ScriptedServer(Tls.CONTEXT));
    Socket tls = closing(Tls.SOCKETS.createSocket(tcp.getAddress(), secure.port()));
    tls.getOutputStream().write('P');
    steps.put("TLS", () -> tls.getOutputStream().write('O'));
    SocketChannel channel = closing(SocketChannel.open(tcp));
    steps.put("channel", () -> channel.write(oneByte()));
    steps.put("channel's socket", () -> channel.socket().getOutputStream().write(1));
    AsynchronousSocketChannel async = closing(AsynchronousSocketChannel.open());
    async.connect(tcp).get();
    steps.put("asynchronous channel", () -> async.write(oneByte()).get());
    UnixDomainSocketAddress path = UnixDomainSocketAddress.of(folder.resolve("socket"));
    closing(ServerSocketChannel.open(StandardProtocolFamily.UNIX)).bind(path);
    SocketChannel unix = closing(SocketChannel.open(path));
    steps.put("Unix socket", () -> unix.write(oneByte()));
    DatagramSocket udp = closing(new DatagramSocket(Collector.loopback()));
    steps.put(
        "datagram",
        () -> udp.send(new DatagramPacket(new byte[1], 1, udp.getLocalSocketAddress())));
    DatagramChannel datagrams = closing(DatagramChannel.open()).bind(Collector.loopback());
    steps.put("datagram channel", () -> datagrams.send(oneByte(), udp.getLocalSocketAddress()));

    TcpClient client = TcpClient.create().remoteAddress(() -> tcp);
    Connection connection = client.connectNow();
    closing(connection::dispose);
    Channel netty = connection.channel();
    steps.put("Netty", () -> netty.writeAndFlush(Unpooled.wrappedBuffer(oneByte())));
    steps.put(
        "Reactor Netty", () -> connection.outbound().sendString(Mono.just("x")).then().subscribe());
    steps.put("event loop", () -> netty.eventLoop().execute(() -> {}));
    KafkaProducer<String, String> kafka =
        closing(
            new KafkaProducer<>(
                Map.of("bootstrap.servers", deaf.getAuthority(), "max.block.ms", "0"),
                new StringSerializer(),
                new StringSerializer()));
    steps.put("Kafka", () -> kafka.send(new ProducerRecord<>("orders", "1")));
    assertEachIsTaken(guarded() ? 1 : 2, Shape.values());
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void workIsHandedOverOnce() throws Exception {
    prepare();
    ExecutorService pool = Executors.newCachedThreadPool();
    closing(pool::shutdown);
    ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
    closing(scheduler::shutdownNow);
    ForkJoinPool forkJoin = new ForkJoinPool(2);
    closing(forkJoin::shutdown);
    Timer timer = new Timer(true);
    closing(timer::cancel);
    Runnable outlasts = () -> Waits.await(testEnds);
    Runnable saves = () -> unchecked(() -> Files.createFile(newPath()));

    steps.put("queue", () -> new LinkedBlockingQueue<>().put("order"));
    steps.put("bounded queue", () -> new ArrayBlockingQueue<>(1).add("order"));
    steps.put("timer", () -> timer.schedule(new Reminder(), HOURS.toMillis(1)));
    steps.put("delayed task", () -> scheduler.schedule(saves, 1, HOURS));
    steps.put("periodic task", () -> scheduler.scheduleAtFixedRate(saves, 1, 1, HOURS));
    steps.put("waiting stage", () -> new CompletableFuture<>().thenRun(saves));
    steps.put("task that has saved", () -> pool.submit(saves).get());
    steps.put("thread that has saved", () -> runToEnd(new Thread(saves)));
    assertEachIsTaken(guarded() ? 1 : 2, Shape.BLOCKING, Shape.ASYNC, Shape.REACTIVE, Shape.EAGER);

    steps.put("thread", () -> new Thread(outlasts).start());
    steps.put("task", () -> pool.execute(outlasts));
    steps.put("fork/join task", () -> forkJoin.execute(outlasts));
    steps.put("async stage", () -> CompletableFuture.runAsync(outlasts, pool));
    steps.put(
        "pipeline",
        () -> Mono.fromRunnable(outlasts).subscribeOn(Schedulers.parallel()).subscribe());
    steps.put("task that is given up", () -> giveUpOn(pool, outlasts));
    if (Runtime.version().feature() >= 21) {
      steps.put(
          "virtual thread",
          () ->
              Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, outlasts));
    }
    assertEachIsTaken(guarded() ? 1 : 2, Shape.BLOCKING, Shape.ASYNC, Shape.REACTIVE);
  }

  @ForkedTest(settings = SETTINGS)
  void toCompleteAnotherCallersFutureIsATrace() throws Exception {
    prepare();
    CompletableFuture<Path> awaited = new CompletableFuture<>();
    awaited.thenAccept(path -> unchecked(() -> Files.createFile(path)));

    assertThat(
            isHeldAfter(
                () -> {
                  awaited.complete(newPath());
                  sendOrder();
                }))
        .isTrue();
  }

  @ForkedTest(settings = SETTINGS)
  void workThatHasFinishedLeavesTheRetryAlone() throws Exception {
    prepare();
    ExecutorService pool = Executors.newCachedThreadPool();
    closing(pool::shutdown);
    ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
    closing(scheduler::shutdownNow);

    steps.put("nothing", NOTHING);
    assertEachIsTaken(2, Shape.values());
    steps.put("task", () -> pool.submit(() -> 1).get());
    steps.put("thread", () -> runToEnd(new Thread(() -> {})));
    steps.put("cancelled task", () -> scheduler.schedule(() -> 1, 1, HOURS).cancel(false));
    steps.put("stage", () -> CompletableFuture.supplyAsync(() -> 1).orTimeout(1, HOURS).join());
    steps.put("parallel stream", () -> IntStream.range(0, 100).parallel().sum());
    steps.put("new client", HttpClient::newHttpClient);
    steps.put(
        "pipeline",
        () -> Mono.just(1).publishOn(Schedulers.single()).timeout(Duration.ofHours(1)).block());
    assertEachIsTaken(2, Shape.BLOCKING, Shape.ASYNC, Shape.REACTIVE);

    Mono<?> withBackOff = lazyOrder().retryWhen(Retry.fixedDelay(2, Duration.ofMillis(1)));
    assertThat(isHeldAfter(withBackOff::block)).isFalse();
  }

  @ForkedTest(settings = SETTINGS)
  void loggingAndLoadingLeaveTheRetryAlone() throws Exception {
    prepare();
    FileHandler jul = new FileHandler(folder + "/jul%g.log", 1, 2);
    closing(jul::close);
    steps.put("JUL", () -> jul.publish(new LogRecord(Level.INFO, "ordering")));

    ContextBase context = new ContextBase();
    FileAppender<String> file = new FileAppender<>();
    file.setContext(context);
    file.setEncoder(new EchoEncoder<>());
    file.setFile(newPath().toString());
    AsyncAppenderBase<String> logback = new AsyncAppenderBase<>();
    logback.setContext(context);
    logback.addAppender(file);
    closing(logback::stop);
    steps.put(
        "Logback",
        () -> {
          file.start();
          logback.start();
          logback.doAppend("ordering");
        });

    RollingFileAppender.Builder<?> rolling = RollingFileAppender.newBuilder();
    rolling.setName("rolling").setConfiguration(new NullConfiguration());
    rolling.setFileName(folder + "/log4j.log");
    rolling.setFilePattern(folder + "/log4j-%i.log.gz");
    rolling.setPolicy(SizeBasedTriggeringPolicy.createPolicy("1"));
    RollingFileAppender log4j = rolling.build();
    log4j.start();
    closing(log4j::stop);
    steps.put(
        "Log4j",
        () -> log4j.append(Log4jLogEvent.newBuilder().setMessage(new SimpleMessage("x")).build()));

    steps.put("static initialiser", Unpacked::use);
    steps.put("file read", () -> Files.readAllBytes(folder.resolve("log4j.log")));
    assertEachIsTaken(2, Shape.BLOCKING, Shape.ASYNC, Shape.REACTIVE);
  }

  @ForkedTest(settings = SETTINGS)
  void aCallbackUnderAClientIsTheApplication() throws Exception {
    prepare();
    OkHttpClient auditing =
        new OkHttpClient.Builder()
            .addInterceptor(
                chain -> {
                  Files.createFile(newPath());
                  return chain.proceed(chain.request());
                })
            .build();
    okhttp3.Request get = new okhttp3.Request.Builder().url(deaf.toString()).build();
    HttpRequest download = HttpRequest.newBuilder(URI.create(server().url("/report"))).build();

    assertThat(isHeldAfter(() -> new OkHttpClient().newCall(get).execute())).isFalse();
    assertThat(isHeldAfter(() -> auditing.newCall(get).execute())).isTrue();
    assertThat(
            isHeldAfter(
                () -> Clients.JDK.send(download, HttpResponse.BodyHandlers.ofFile(newPath()))))
        .isTrue();
  }

  @ForkedTest(settings = SETTINGS)
  void onlyADeliberateStepShowsThatAToolIsNoFakeInTheHeap() throws Exception {
    prepare();
    Path file = Files.createFile(newPath());
    InetSocketAddress nobody = new InetSocketAddress(deaf.getHost(), deaf.getPort());

    assertThat(isHeldAfter(() -> Files.readString(file))).isFalse();
    assertThat(isHeldAfter(() -> Files.readString(newPath()))).isFalse();
    assertThat(isHeldAfter(() -> new FileInputStream(file.toFile()).close())).isFalse();
    assertThat(isHeldAfter(() -> new Socket(deaf.getHost(), deaf.getPort()).close())).isFalse();
    assertThat(isHeldAfter(() -> SocketChannel.open(nobody).close())).isFalse();

    assertThat(isHeldAfter(NOTHING)).isTrue();
    assertThat(isHeldAfter(Configured::use)).isTrue();
    assertThat(isHeldAfter(() -> ZoneId.of("Asia/Tokyo").getRules())).isTrue();
    assertThat(isHeldAfter(UUID::randomUUID)).isTrue();
    assertThat(isHeldAfter(() -> file.toUri().toURL().openStream().close())).isTrue();
  }

  @ForkedTest(settings = "integration.traces=off")
  void withoutTheHooksOnTracesNothingIsProof() throws Exception {
    prepare();
    assertThat(isHeldAfter(this::sendOrder)).isTrue();
  }

  @ForkedTest(settings = "integration.threads=off")
  void withoutTheHooksOnThreadsNothingIsProof() throws Exception {
    prepare();
    assertThat(isHeldAfter(this::sendOrder)).isTrue();
  }

  @Mutating
  static CompletableFuture<?> writeAsync(String id, @Incidental Callable<CompletableFuture<?>> body)
      throws Exception {
    return body.call();
  }

  @Mutating
  static Mono<?> writeLazily(String id, @Incidental Callable<Mono<?>> body) throws Exception {
    return body.call();
  }

  private void prepare() throws IOException {
    folder = Files.createTempDirectory("traces");
    closing(() -> FileSystemUtils.deleteRecursively(folder));
    closing(testEnds::countDown);
    deaf = URI.create("http://127.0.0.1:" + deafPort() + "/orders");
  }

  private void assertEachIsTaken(int times, Shape... shapes) {
    List<String> wrong = new ArrayList<>();
    steps.forEach(
        (name, step) -> {
          for (Shape shape : shapes) {
            String id = unique();
            AtomicInteger taken = new AtomicInteger();
            Runnable counted =
                () -> {
                  unchecked(step);
                  taken.incrementAndGet();
                };
            outcomeOf(() -> call(shape, id, counted));
            Object second = outcomeOf(() -> call(shape, id, counted));
            if (taken.get() != times
                || (times == 1) != second.toString().contains("(left_a_trace)")) {
              wrong.add("%s, %s: taken %s, %s".formatted(name, shape, taken, second));
            }
          }
        });
    steps.clear();
    assertThat(wrong).isEmpty();
  }

  private Object call(Shape shape, String id, Runnable step) throws Exception {
    return switch (shape) {
      case BLOCKING ->
          Tools.write(
              id,
              () -> {
                step.run();
                return sendOrder();
              });
      case ASYNC ->
          writeAsync(
                  id,
                  () ->
                      CompletableFuture.runAsync(step)
                          .thenCompose(
                              done ->
                                  Clients.JDK.sendAsync(
                                      order(), HttpResponse.BodyHandlers.discarding())))
              .get();
      case REACTIVE ->
          writeLazily(
                  id,
                  () ->
                      Mono.fromRunnable(step)
                          .subscribeOn(Schedulers.boundedElastic())
                          .then(lazyOrder()))
              .block();
      case EAGER ->
          writeLazily(
                  id,
                  () -> {
                    step.run();
                    return lazyOrder();
                  })
              .block();
      case ON_EVENT_LOOP -> {
        Mono<?> read = Clients.NETTY.get().uri(server().url("/stock")).response();
        yield writeLazily(id, () -> read.doOnNext(answer -> step.run()).then(lazyOrder())).block();
      }
    };
  }

  /** Whether a tool that takes the step and then throws is refused the next time. */
  private static boolean isHeldAfter(Step step) {
    String id = unique();
    Callable<?> body =
        () -> {
          step.take();
          throw new IllegalStateException("Out of stock");
        };
    outcomeOf(() -> Tools.write(id, body));
    return outcomeOf(() -> Tools.write(id, () -> "again")) instanceof RepeatBlockedException;
  }

  private Object sendOrder() throws Exception {
    return Clients.JDK.send(order(), HttpResponse.BodyHandlers.discarding());
  }

  private HttpRequest order() {
    return HttpRequest.newBuilder(deaf).POST(HttpRequest.BodyPublishers.noBody()).build();
  }

  private Mono<?> lazyOrder() {
    return Clients.NETTY.post().uri(deaf).response();
  }

  private Path newPath() {
    return folder.resolve(unique());
  }

  private static ByteBuffer oneByte() {
    return ByteBuffer.allocate(1);
  }

  private static void runToEnd(Thread thread) throws InterruptedException {
    thread.start();
    thread.join();
  }

  private static void giveUpOn(ExecutorService pool, Runnable work) {
    CountDownLatch begun = new CountDownLatch(1);
    Future<?> task =
        pool.submit(
            () -> {
              begun.countDown();
              work.run();
            });
    Waits.await(begun);
    task.cancel(false);
  }

  private static void unchecked(Step step) {
    try {
      step.take();
    } catch (Exception e) {
      throw new CompletionException(e);
    }
  }

  private static final class Reminder extends TimerTask {
    @Override
    public void run() {}
  }

  /** Like a library that unpacks its native code when it is first used. */
  private static final class Unpacked {
    static {
      try {
        Files.delete(Files.createTempFile("native", ".so"));
      } catch (IOException e) {
        throw new IllegalStateException(e);
      }
    }

    static void use() {}
  }

  private static final class Configured {
    static {
      readSettings();
    }

    static void use() {}

    private static void readSettings() {
      try (InputStream settings =
          new FileInputStream(System.getProperty("java.home") + "/release")) {
        settings.readAllBytes();
      } catch (IOException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
