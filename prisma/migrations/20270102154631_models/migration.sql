-- AlterTable
ALTER TABLE "Grade" ADD COLUMN     "painted" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "Mask" ADD COLUMN     "diseases" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateTable
CREATE TABLE "ModelVersion" (
    "id" SERIAL NOT NULL,
    "protocolName" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "modelSha256" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "warnings" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "adopted" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "ModelVersion_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "ModelVersion_protocolName_version_key" ON "ModelVersion"("protocolName", "version");

-- AddForeignKey
ALTER TABLE "ModelVersion" ADD CONSTRAINT "ModelVersion_modelSha256_fkey" FOREIGN KEY ("modelSha256") REFERENCES "Model"("sha256") ON DELETE RESTRICT ON UPDATE CASCADE;
