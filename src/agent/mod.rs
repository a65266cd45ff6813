//! The coding agents' memory: their notes, the orientation files, their transcripts and the reviews of them.
