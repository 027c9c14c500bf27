package benches;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;
import palama.Match;
import palama.Space;

/** The look-ups of serve.c and the batch of batch.rs, from Java. */
@Fork(value = 1, jvmArgsAppend = {"-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch"})
@State(Scope.Thread)
public class Queries {
    private static final int BLOCK = 1024;

    @Param({"false", "true"}) public boolean evenly;

    private Space space;
    private String[] words;
    private List<String> batch;
    private int next;

    @Setup
    public void open() throws IOException {
        space = Space.open(Path.of("store.plm"));
        int size = space.size();
        words = new Random(0)
                        .doubles(1 << 20)
                        .mapToObj(chance
                                  -> space.word((int)(evenly ? size * chance : Math.pow(size, chance) - 1)))
                        .toArray(String[] ::new);
        batch = IntStream.range(0, 1000).mapToObj(space::word).collect(Collectors.toList());
    }

    @Benchmark
    @BenchmarkMode(Mode.SampleTime)
    @OperationsPerInvocation(BLOCK)
    @OutputTimeUnit(TimeUnit.NANOSECONDS)
    @Warmup(iterations = 4, time = 1)
    @Measurement(iterations = 4, time = 1)
    public void lookUp(Blackhole sink) {
        for (int done = 0; done < BLOCK; done++) {
            sink.consume(space.vector(words[next++ & (words.length - 1)]).orElseThrow());
        }
    }

    @Benchmark
    @BenchmarkMode(Mode.SingleShotTime)
    @OutputTimeUnit(TimeUnit.MILLISECONDS)
    @Warmup(iterations = 3)
    @Measurement(iterations = 5)
    public List<List<Match>> batch() {
        return space.neighbors(batch, 10);
    }
}
