package palama;

import java.io.IOException;
import java.nio.ByteBuffer;

/** The methods of the crate in bindings/java/native. Each long is the address of a live native object. */
final class Native {
    static {
        NativeLibrary.load();
    }

    private Native() {}

    static native String version();

    static native long make(String call, byte[][][] options, RunOptions run) throws IOException;
    static native byte[] ask(String call, byte[][][] options, RunOptions run) throws IOException;

    static native long spaceOpen(String path, int limit, int access, RunOptions run) throws IOException;
    static native long spaceNew(byte[][] words, float[] vectors, int dimension);
    static native long spaceWithLanguage(long space, String tag);
    static native long spaceApproximate(long space, float recall, RunOptions run);
    static native void spaceSave(long space, String path, RunOptions run) throws IOException;
    static native void spaceFree(long space);
    static native int spaceSize(long space);
    static native int spaceDimension(long space);
    static native String spaceLanguage(long space);
    static native byte[] spaceWord(long space, int row);
    static native int spaceFind(long space, byte[] word, int length);
    static native float[] spaceEmbed(long space, byte[] word);
    static native int[] spaceNearSpellings(long space, byte[] word);
    static native ByteBuffer spaceView(long space, int start, int end);
    static native byte[] spaceNeighbors(long space, byte[][] words, int k, RunOptions run);
    static native byte[] spaceSearch(long space, float[] vectors, int k, RunOptions run);

    static native long transformFit(long space, String steps, RunOptions run);
    static native long transformOpen(String path) throws IOException;
    static native void transformSave(long transform, String path, RunOptions run) throws IOException;
    static native void transformFree(long transform);
    static native int transformInputDimension(long transform);
    static native int transformOutputDimension(long transform);
    static native float[] transformVectors(long transform, float[] vectors, RunOptions run);
    static native long transformSpace(long transform, long space, RunOptions run);

    static native long lexiconOpen(String path, RunOptions run) throws IOException;
    static native long lexiconNew(byte[][] sources, byte[][] targets, float[] scores);
    static native void lexiconSave(long lexicon, String path, RunOptions run) throws IOException;
    static native void lexiconFree(long lexicon);
    static native int lexiconSize(long lexicon);
    static native byte[] lexiconWord(long lexicon, int row, int side);
    static native float lexiconScore(long lexicon, int row);
    static native String lexiconPos(long lexicon, int row);

    static native long alignmentOpen(String path, int access) throws IOException;
    static native void alignmentSave(long alignment, String path, RunOptions run) throws IOException;
    static native void alignmentFree(long alignment);
    static native String alignmentRating(long alignment);
    static native String alignmentVerdict(long alignment);
    static native double[] alignmentExpectation(long alignment);
    static native String alignmentReport(long alignment);
    static native long alignmentSpace(long alignment, int side);
    static native long alignmentTransform(long alignment, int side);
    static native long alignmentMap(long alignment, int side, long space, RunOptions run);
    static native byte[] translateThrough(long first, long second, byte[][] words, int k, RunOptions run);
    static native byte[] translateWords(long alignment, Translator translator, byte[][] words, int k,
                                        RunOptions run);
    static native byte[] translateVectors(long alignment, Translator translator, float[] vectors,
                                          int dimension, int k, RunOptions run);
    static native double[] evaluate(long alignment, Translator translator, long gold, RunOptions run);

    static native int[] shortlistOfText(long shortlist, byte[] sentence);
    static native int[] shortlistOfIds(long shortlist, int[] sentence);
    static native byte[] shortlistToken(long shortlist, int id);
    static native void shortlistFree(long shortlist);
}
