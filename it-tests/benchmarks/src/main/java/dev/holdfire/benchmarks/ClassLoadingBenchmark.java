package dev.holdfire.benchmarks;

import io.reactivex.rxjava3.core.Flowable;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.reactivestreams.Publisher;

/** What the agent, and then rules, add to a class that is no tool. Scores are for one class. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@OperationsPerInvocation(ClassLoadingBenchmark.CLASSES)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(2)
@State(Scope.Benchmark)
public class ClassLoadingBenchmark {
  static final int CLASSES = 200;

  private final URL[] jars = {jarOf(Flowable.class), jarOf(Publisher.class)};
  private List<String> names;

  @Setup
  public void chooseClasses() throws Exception {
    try (ZipFile jar = new ZipFile(new File(jars[0].toURI()))) {
      names =
          jar.stream()
              .map(ZipEntry::getName)
              .filter(name -> name.matches(".*/operators/(maybe|completable)/.*\\.class"))
              .map(name -> name.replace(".class", "").replace('/', '.'))
              .limit(CLASSES)
              .toList();
    }
    if (names.size() < CLASSES) {
      throw new IllegalStateException("Only " + names.size() + " classes");
    }
  }

  @Benchmark
  public void noRules() throws Exception {
    load();
  }

  @Benchmark
  @Fork(jvmArgsAppend = "-Dholdfire.mutating=com.acme.Tools#create*,com.acme.*#send*,tool:pay")
  public void rulesForOtherClasses() throws Exception {
    load();
  }

  @Benchmark
  @Fork(jvmArgsAppend = "-Dholdfire.mutating=*#createTicket*")
  public void ruleForEveryClass() throws Exception {
    load();
  }

  private void load() throws Exception {
    try (URLClassLoader loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
      for (String name : names) {
        loader.loadClass(name);
      }
    }
  }

  private static URL jarOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }
}
