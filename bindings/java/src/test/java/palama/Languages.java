package palama;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Two made-up languages with the same vectors. The second is written beyond U+FFFF. */
final class Languages {
    static final int SIZE = 400;
    static final int DIMENSION = 8;
    static final List<String> SOURCE = words("w");
    static final List<String> TARGET = words("𠮷");
    static final float[] VALUES = new float[SIZE * DIMENSION];

    static {
        Random random = new Random(1);
        for (int index = 0; index < VALUES.length; index++) {
            VALUES[index] = (float)random.nextGaussian();
        }
    }

    private Languages() {}

    private static List<String> words(String stem) {
        return IntStream.range(0, SIZE).mapToObj(row -> stem + row).collect(Collectors.toList());
    }

    static Space space(List<String> words) {
        return Space.of(words, VALUES, DIMENSION);
    }

    static Alignment align(RunOptions run) {
        try (Space source = space(SOURCE); Space target = space(TARGET);
             Lexicon seeds = Lexicon.of(SOURCE, TARGET)) {
            AlignOptions options = new AlignOptions().method("vecmap").dictionary(seeds).selfLearning(false);
            return Alignment.learn(source, target, options, run);
        }
    }
}
